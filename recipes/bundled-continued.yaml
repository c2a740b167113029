# The middle stages of the model in pretrained/. The budget is for two CPU processes: see docs/training.md.
model:
  checkpoint: bundled
  processor_changes: {empty_weight: 0.25, overlap_weight: 0.1}

data_dir: data
train:
  - corpus: sgd
    path: sgd
    weight: 0.32
    batch_turns: 22
    balance: 0.3
    reword: 0.6
    simplify: 0.07
    drop_slots: 0.1
    distractors: 4
  - corpus: simulated
    dialogues: 36000
    weight: 0.66
    batch_turns: 28
    simplify: 0.1
    drop_slots: 0.07
    distractors: 6
  # Text that people typed. SGD's test set has a train service, which stays unseen.
  - {corpus: multiwoz, path: multiwoz, hold_out: train, weight: 0.016, batch_turns: 14, distractors: 2}
  - {corpus: woz, path: woz2, weight: 0.004}
validation:
  corpus: sgd
  path: ../benchmarks/everyday
  credit: dast's everyday benchmark, model-labelled, dev split

output_dir: runs/bundled-continued
seed: 5
minutes: 92
learning_rate: 2e-4
head_learning_rate: 6e-4
decay_share: 0.8
# On everyday dev, the mean of the first and last weights scores above either.
start_share: 0.5
validate_every: 5000
save_float16: true
