# SM-DST on MultiWOZ with the paper's encoder, optimiser, learning rate and true system acts, which the data.json
# layout has. The batch size and the number of steps are ours.
model:
  type: sm-dst
  encoder: google-bert/bert-base-uncased
  encoder_licence: Apache-2.0
  config: {description_tokens: 16}
  processor: {train_with_system_acts: true}

data_dir: data
train:
  - {corpus: multiwoz-json, path: MultiWOZ_2.1, batch_turns: 32, distractors: 4}
validation: {corpus: multiwoz-json, path: MultiWOZ_2.1, services: auto, protocol: exact, system_acts: true}

output_dir: runs/paper-sm-dst-multiwoz
steps: 18000
learning_rate: 2e-5
head_learning_rate: 2e-5
weight_decay: 0
warmup_steps: 1000
freeze_word_embeddings: false
validate_every: 1800
