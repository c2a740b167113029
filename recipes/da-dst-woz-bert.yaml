# DA-DST D+S on WoZ 2.0 with BERT-base, cut to fit a CPU. Drop mixed_precision on one that lacks bfloat16.
model:
  type: da-dst
  encoder: google-bert/bert-base-uncased
  encoder_licence: Apache-2.0
  dropout: 0.0

data_dir: data
train:
  - {corpus: woz, path: woz2, batch_turns: 16}
validation: {corpus: woz, path: woz2, protocol: exact}

output_dir: runs/da-dst-woz-bert
steps: 1500
learning_rate: 5e-5
head_learning_rate: 2e-4
mixed_precision: bf16
validate_every: 500
save_every: 500
