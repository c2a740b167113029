# DA-DST D+S on SGD with the paper's encoder, learning rate and batch size. The number of steps is ours.
model:
  type: da-dst
  encoder: google-bert/bert-base-uncased
  encoder_licence: Apache-2.0

data_dir: data
train:
  - {corpus: sgd, path: sgd, batch_turns: 32}
validation: {corpus: sgd, path: sgd}

output_dir: runs/paper-da-dst-sgd
steps: 26000
learning_rate: 5e-5
head_learning_rate: 5e-5
warmup_steps: 1000
freeze_word_embeddings: false
validate_every: 2600
