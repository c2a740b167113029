# Two services in one file. The tracker decides which one a turn is about.
services:
  - service: DogWalking
    description: Have a dog taken for a walk
    slots:
      dog_name: Name of the dog
      walk_date: {description: Day of the walk, type: date}
      walk_length: {description: How long the walk lasts, options: [half an hour, one hour, two hours]}
      off_lead: {description: Whether the dog may run off the lead, type: boolean}
    intents:
      BookWalk:
        description: Book a walker to take the dog out
        transactional: true
        required: [dog_name, walk_date]

  - service: CatSitting
    description: Have cats fed at home while their owner is away
    slots:
      first_day: {description: Day of the first visit, type: date}
      last_day: {description: Day of the last visit, type: date}
      cats: {description: Number of cats to feed, type: integer}
      sitter_phone: {description: Phone number of the cat sitter, ask_only: true}
    intents:
      BookSitter:
        description: Book a sitter to feed the cats every day
        transactional: true
        required: [first_day, last_day]
