# Fine-tunes the bundled model on your own labelled conversations: see docs/training.md.
model: {checkpoint: bundled}

data_dir: data
train:
  - {corpus: files, path: train.jsonl, schema: schema.yaml, batch_turns: 16}
  # Other services in the mix, so that the model forgets less about them.
  - {corpus: simulated, dialogues: 2000, weight: 0.5, distractors: 4}
validation: {corpus: files, path: dev.jsonl, schema: schema.yaml, services: auto, protocol: exact}

output_dir: runs/fine-tune
steps: 300
learning_rate: 5e-5
head_learning_rate: 2e-4
warmup_steps: 20
validate_every: 50
