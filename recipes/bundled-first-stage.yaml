# The first of the bundled model's two stages: SGD alone. The budget is for two CPU processes.
model:
  type: stream-dst
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_licence: Apache-2.0
  dropout: 0.0

data_dir: data
train:
  - corpus: sgd
    path: sgd
    batch_turns: 19
    balance: 0.3
    reword: 0.6
    simplify: 0.07
    distractors: 6
validation:
  corpus: sgd
  path: sgd
  dialogues: 60

output_dir: runs/bundled-first-stage
minutes: 18
learning_rate: 1.7e-4
head_learning_rate: 7e-4
decay_share: 0.1
validate_every: 5000
log_with: [tensorboard]
