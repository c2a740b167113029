service: Removals
description: Book a van and crew to move house
slots:
  from_address: Address that the move starts from
  to_address: Address that the belongings go to
  date: Day of the move
  time: Time at which the crew arrives
  bedrooms:
    description: Number of bedrooms to clear
    options: ['1', '2', '3', '4']
  van:
    description: Size of the van
    options: [small, medium, large]
  packing: {description: Whether the crew packs the boxes, type: boolean}
  insured: {description: Whether the load is insured, type: boolean}
  bulky_item: A large item that needs special care
  contact_name: Name of the person to meet
  price: {description: Total cost of the move, ask_only: true}
  duration: {description: How long the move takes, ask_only: true}
intents:
  GetQuote:
    description: Find out what a move costs
    required: [bedrooms]
  BookMove:
    description: Book the move
    required: [from_address, to_address, date]
