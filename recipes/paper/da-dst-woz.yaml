# DA-DST D+S on WoZ 2.0 with the paper's encoder, learning rate and batch size. The number of steps is ours.
model:
  type: da-dst
  encoder: google-bert/bert-base-uncased
  encoder_licence: Apache-2.0

data_dir: data
train:
  - {corpus: woz, path: woz2, batch_turns: 32}
validation: {corpus: woz, path: woz2, protocol: exact}

output_dir: runs/paper-da-dst-woz
steps: 1600
learning_rate: 5e-5
head_learning_rate: 5e-5
freeze_word_embeddings: false
validate_every: 160
