# DA-DST D+S on WoZ 2.0, with categorical slots.
#   Another variant:  --model.config.variant D   (or baseline)
#   Slots as spans:   --train.0.slots spans --validation.slots spans
model:
  type: da-dst
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_licence: Apache-2.0
  dropout: 0.0

data_dir: data
train:
  - {corpus: woz, path: woz2, batch_turns: 16}
validation: {corpus: woz, path: woz2, protocol: exact}

output_dir: runs/da-dst-woz
steps: 1500
learning_rate: 1e-4
head_learning_rate: 5e-4
validate_every: 750
