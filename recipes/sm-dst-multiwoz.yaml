# SM-DST on MultiWOZ in the 2.2 layout, with informed values matched in the system's words.
#   Zero-shot:  --train.0.hold_out hotel --validation.hold_out hotel
#   Few-shot:   the same, and --train.0.hold_out_share 0.01
# docs/results.md has the commands for a run in stages.
model:
  type: sm-dst
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_licence: Apache-2.0
  dropout: 0.0
  config: {description_tokens: 16, operation_weight: 0.55, span_weight: 0.35}
  processor: {max_tokens: 72}

data_dir: data
train:
  # The distractors load all five domains in every batch.
  - {corpus: multiwoz, path: multiwoz, batch_turns: 20, distractors: 4}
validation: {corpus: multiwoz, path: multiwoz, dialogues: 100, services: auto, protocol: exact}

output_dir: runs/sm-dst-multiwoz
minutes: 30
learning_rate: 2.5e-4
head_learning_rate: 6e-4
warmup_steps: 30
validate_every: 600
