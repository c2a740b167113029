"""Times a live turn against one BERT-base pass over 256 tokens, on one thread, and measures peak memory.

python benchmarks/live_turn.py [--model M]

Exits with status 1 if a target is missed.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import mean, median

import torch
from transformers import BertConfig, BertModel

import dast

MIN_SPEED_UP = 15
MAX_MEGABYTES = 1000
ROUNDS = 7

SERVICE = {
    "service": "Removals",
    "description": "Book a van and crew to move house",
    "slots": {
        "from_address": "Address that the move starts from",
        "to_address": "Address that the belongings go to",
        "date": "Day of the move",
        "time": "Time at which the crew arrives",
        "bedrooms": {"description": "Number of bedrooms to clear", "options": ["1", "2", "3", "4"]},
        "van": {"description": "Size of the van", "options": ["small", "medium", "large"]},
        "packing": {"description": "Whether the crew packs the boxes", "type": "boolean"},
        "insured": {"description": "Whether the load is insured", "type": "boolean"},
        "bulky_item": "A large item that needs special care",
        "contact_name": "Name of the person to meet",
        "price": {"description": "Total cost of the move", "ask_only": True},
        "duration": {"description": "How long the move takes", "ask_only": True},
    },
    "intents": {
        "GetQuote": {"description": "Find out what a move costs", "required": ["bedrooms"]},
        "BookMove": {"description": "Book the move", "required": ["from_address", "to_address", "date"]},
    },
}
EXCHANGES = [
    ("Hello, how can I help you today?", "I'm moving out of a two bedroom flat and I'd like a quote."),
    ("Certainly. Where are you moving from, and where to?", "From 18 Mill Lane to 240 Harbour Road."),
    ("Which day were you thinking of for the move?", "The 14th of March, starting around 9 am if you can."),
    ("I would suggest a medium van for that. Is that all right?", "Make it a large one, we have an upright piano."),
    ("Would you like our crew to pack the boxes for you?", "No, we'll do that ourselves. How much will it be?"),
    ("It comes to 480 dollars. Would you like the load insured?", "Yes please. How long is it likely to take?"),
    ("About five hours. Shall I go ahead and book the move?", "Yes, book it, but change the time to 10 am."),
    ("That is booked for 10 am on the 14th of March. Anything else?", "No, that's everything. Thanks for your help!"),
]


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def seconds_per_turn(tracker: dast.Tracker, repeats: int = 1) -> float:
    """The whole call from text to state, averaged over one conversation."""
    chat = tracker.start(SERVICE)

    def exchange(system: str, user: str) -> None:
        chat.system(system)
        chat.user(user)

    return mean(seconds(partial(exchange, *pair)) for pair in EXCHANGES * repeats)


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a checkpoint's folder or Hub id (default: the bundled model)")
    torch.set_num_threads(1)
    tracker = dast.load(parser.parse_args().model)
    # This also encodes the schema. Memory is read before BERT-base is built.
    seconds_per_turn(tracker, repeats=25)
    megabytes = peak_megabytes()

    # The time of a pass does not depend on the weights, so there is nothing to download.
    bert_pass = partial(BertModel(BertConfig()).eval(), torch.randint(1000, 20000, (1, 256)))
    bert_pass()
    # Alternating the two makes a busy spell on the machine slow both.
    rounds = [(seconds(bert_pass), seconds_per_turn(tracker)) for _ in range(ROUNDS)]
    yardstick, turn = (median(times) for times in zip(*rounds, strict=True))

    print(f"BERT-base, 256 tokens:  {yardstick * 1000:.0f} ms")
    print(f"live turn, 12 slots:    {turn * 1000:.1f} ms")
    print(f"speed-up:               {yardstick / turn:.1f} times (target: at least {MIN_SPEED_UP})")
    print(f"peak memory, 200 turns: {megabytes:.0f} MB (target: under {MAX_MEGABYTES})")
    sys.exit(yardstick / turn < MIN_SPEED_UP or megabytes >= MAX_MEGABYTES)


if __name__ == "__main__":
    main()
