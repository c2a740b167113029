# Fine-tunes the bundled model on MultiWOZ in the 2.2 layout.
#   Zero-shot:  --train.0.hold_out hotel --validation.hold_out hotel
#   Few-shot:   the same, and --train.0.hold_out_share 0.01
model: {checkpoint: bundled}

data_dir: data
train:
  - {corpus: multiwoz, path: multiwoz, batch_turns: 20, distractors: 4}
validation: {corpus: multiwoz, path: multiwoz, dialogues: 200, services: auto, protocol: exact}

output_dir: runs/stream-dst-multiwoz
steps: 4000
learning_rate: 1e-4
head_learning_rate: 4e-4
validate_every: 500
