# The last stages of the model in pretrained/. The budget is for two CPU processes: see docs/training.md.
model:
  checkpoint: bundled
  processor_changes: {letters_weight: 10}

data_dir: data
train:
  - corpus: sgd
    path: sgd
    weight: 0.33
    batch_turns: 22
    balance: 0.3
    reword: 0.6
    simplify: 0.07
    drop_slots: 0.1
    distractors: 5
  # A model soon learns a script by heart, so most batches come from files that it has not seen.
  - corpus: simulated
    bank_files: [baskets, commissions, downtown, helplines, households, menders, notices, outbuildings,
                 pursuits, reservations, routes, specialists, enquiries, tiers, milestones]
    dialogues: 14000
    weight: 0.46
    batch_turns: 30
    in_order: true
    simplify: 0.08
    drop_slots: 0.1
    distractors: 9
  # Text that people typed. SGD's test set has a train service, which stays unseen.
  - {corpus: multiwoz, path: multiwoz, hold_out: train, weight: 0.012, batch_turns: 14, distractors: 2}
  - {corpus: woz, path: woz2, weight: 0.003}
  - corpus: simulated
    dialogues: 6500
    weight: 0.195
    batch_turns: 36
    in_order: true
    simplify: 0.08
    drop_slots: 0.06
    distractors: 9
validation:
  corpus: sgd
  path: ../benchmarks/everyday
  credit: dast's everyday benchmark, model-labelled, dev split

output_dir: runs/bundled-varied
seed: 15
minutes: 43
# A batch holds one service or two, so a step needs several. The processes also wait less for each other.
gradient_accumulation: 3
learning_rate: 1.2e-4
head_learning_rate: 3.2e-4
warmup_steps: 30
decay_share: 0.85
validate_every: 5000
save_float16: true
