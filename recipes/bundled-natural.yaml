# Stages 11 and 12 of the model in pretrained/. The budget is for two CPU processes: see docs/training.md.
model:
  checkpoint: bundled
  processor_changes: {letters_weight: 10}

data_dir: data
train:
  - corpus: sgd
    path: sgd
    weight: 0.34
    batch_turns: 22
    balance: 0.3
    reword: 0.6
    simplify: 0.07
    drop_slots: 0.1
    distractors: 5
  # The files in which hard cases come at their natural rate.
  - corpus: simulated
    bank_files: [activities, celebrations, desks, health, journeys, orders, reports, upkeep,
                 catalogues, errands, families, finders, forms, highstreet, voyages, weekends]
    dialogues: 21000
    weight: 0.49
    batch_turns: 30
    in_order: true
    simplify: 0.08
    drop_slots: 0.1
    distractors: 9
  # Text that people typed. SGD's test set has a train service, which stays unseen.
  - {corpus: multiwoz, path: multiwoz, hold_out: train, weight: 0.012, batch_turns: 14, distractors: 2}
  - {corpus: woz, path: woz2, weight: 0.003}
  - corpus: simulated
    dialogues: 9000
    weight: 0.155
    batch_turns: 36
    in_order: true
    simplify: 0.08
    drop_slots: 0.06
    distractors: 9
validation:
  corpus: sgd
  path: ../benchmarks/everyday
  credit: dast's everyday benchmark, model-labelled, dev split

output_dir: runs/bundled-natural
seed: 13
minutes: 58
# A batch holds one service or two, so a step needs several. The processes also wait less for each other.
gradient_accumulation: 3
learning_rate: 1.3e-4
head_learning_rate: 3.5e-4
warmup_steps: 30
decay_share: 0.8
validate_every: 5000
save_float16: true
