service: Pizza
description: Order a pizza for delivery

slots:
  size:
    description: Size of the pizza
    options: [small, medium, large]
  topping:
    description: Topping to put on the pizza
    options: [mushrooms, pepperoni, ham, olives, pineapple]
  address: Street address to deliver the pizza to
  crust:
    description: Style of the crust
    options: [thin, classic, stuffed]
  delivery_time:
    description: Time at which the pizza should arrive
    type: time
  quantity:
    description: Number of pizzas to order
    type: integer
  extra_cheese:
    description: Whether to add extra cheese
    type: boolean
  price:
    description: Total price of the order
    ask_only: true

intents:
  OrderPizza:
    description: Order a pizza to be delivered
    transactional: true
    required: [size, topping, address]
    optional: [crust, delivery_time, quantity, extra_cheese]
