# The first stage of the model in pretrained/. The budget is for two CPU processes: see docs/training.md.
model:
  type: stream-dst
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_licence: Apache-2.0
  dropout: 0.0

data_dir: data
train:
  - corpus: sgd
    path: sgd
    weight: 0.52
    batch_turns: 19
    balance: 0.3
    reword: 0.6
    simplify: 0.07
    distractors: 6
  - corpus: simulated
    dialogues: 24000
    weight: 0.43
    batch_turns: 26
    simplify: 0.12
    distractors: 6
  # Text that people typed. SGD's test set has a train service, which stays unseen.
  - {corpus: multiwoz, path: multiwoz, hold_out: train, weight: 0.04, batch_turns: 14, distractors: 2}
  - {corpus: woz, path: woz2, weight: 0.01}
validation:
  corpus: sgd
  path: sgd
  dialogues: 120

output_dir: runs/bundled
seed: 1
minutes: 108
learning_rate: 1.7e-4
head_learning_rate: 7e-4
decay_share: 0.65
validate_every: 450
log_with: [tensorboard]
save_float16: true
