# Fine-tunes the bundled model on WoZ 2.0, with categorical slots.
model:
  checkpoint: bundled
  # The bundled model's decoding weights are for schemas that it has never seen.
  processor_changes: {empty_weight: 1, overlap_weight: 1}

data_dir: data
train:
  - {corpus: woz, path: woz2, batch_turns: 16}
validation: {corpus: woz, path: woz2, protocol: exact}

output_dir: runs/stream-dst-woz
steps: 750
learning_rate: 1e-4
head_learning_rate: 4e-4
warmup_steps: 20
validate_every: 250
