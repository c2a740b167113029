# DA-DST D+S on SGD, told each turn's services as in the paper.
#   Single-domain dialogues only:  --train.0.single_domain true --validation.single_domain true
#   To choose services itself:     --model.processor.other_service_share 0.3 --train.0.distractors 2
model:
  type: da-dst
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_licence: Apache-2.0
  dropout: 0.0

data_dir: data
train:
  - {corpus: sgd, path: sgd, batch_turns: 20, balance: 0.5}
validation: {corpus: sgd, path: sgd, dialogues: 150}

output_dir: runs/da-dst-sgd
steps: 6000
learning_rate: 1.5e-4
head_learning_rate: 5e-4
validate_every: 1000
save_every: 500
