# Trains the bundled model. The budget is for one CPU core with bfloat16 instructions: see docs/training.md.
model:
  type: stream-dst
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_licence: Apache-2.0
  dropout: 0.0

data_dir: data
train:
  - corpus: sgd
    path: sgd
    weight: 0.62
    batch_turns: 19
    balance: 0.3
    reword: 0.6
    simplify: 0.07
    distractors: 6
  - corpus: simulated
    dialogues: 20000
    weight: 0.38
    batch_turns: 28
    simplify: 0.12
    distractors: 6
validation:
  corpus: sgd
  path: sgd
  dialogues: 160

output_dir: runs/bundled
minutes: 85
mixed_precision: bf16
learning_rate: 1.7e-4
head_learning_rate: 7e-4
validate_every: 1000
log_with: [tensorboard]
save_float16: true
