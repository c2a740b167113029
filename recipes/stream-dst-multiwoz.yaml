# Fine-tunes the bundled model on MultiWOZ in the 2.2 layout.
#   Zero-shot:  --train.0.hold_out hotel --validation.hold_out hotel
#   Few-shot:   the same, and --train.0.hold_out_share 0.01
# docs/results.md has the commands for a run in stages.
model:
  checkpoint: bundled
  # The bundled model's decoding weights are for schemas that it has never seen.
  processor_changes: {empty_weight: 1, overlap_weight: 1}

data_dir: data
train:
  - {corpus: multiwoz, path: multiwoz, batch_turns: 20, distractors: 4}
validation: {corpus: multiwoz, path: multiwoz, dialogues: 100, services: auto, protocol: exact}

output_dir: runs/stream-dst-multiwoz
minutes: 22
learning_rate: 1.5e-4
head_learning_rate: 4e-4
warmup_steps: 20
validate_every: 600
