"""Measures speed and memory on one thread, as ratios in one run. Exits with status 1 if a target is missed.

python benchmarks/speed.py [--model M] [--quick] [--plot FILE]
"""

import argparse
import gc
import json
import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import torch
from transformers import BertConfig, BertModel

import dast
from dast.conversation.schema_files import read_schema
from dast.conversation.transcript import split_line
from dast.corpora.simulator.bank import read_service_bank
from dast.modeling_dast.stream.live_runtime import LiveRuntime
from dast.processing.dialogue import Dialogue
from dast.processing.packer import Packer
from dast.processing.processor import DastProcessor
from dast.processing.schema import Schema
from dast.tracking.prediction import predict_dialogue
from dast.tracking.session import Engine
from dast.tracking.trackers import TRACKERS

SCHEMA = read_schema(Path(__file__).with_name("removals.yaml"))
_LINES = [split_line(line)[1] for line in Path(__file__).with_name("removals_chat.txt").read_text().splitlines()]
EXCHANGES = list(zip(_LINES[::2], _LINES[1::2], strict=True))
ROUNDS = 7
PLOTTED_TURNS = 32


class Row(NamedTuple):
    measure: str
    figure: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_missed(self) -> bool:
        return not (self.at_least or 0) <= self.figure <= (self.at_most or self.figure)

    def __str__(self) -> str:
        target = f"at least {self.at_least}" if self.at_least else f"at most {self.at_most}" if self.at_most else ""
        return f"| {self.measure} | {self.figure:,.1f} | {target}{', missed' if self.is_missed else ''} |"


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def turn_times(chat: dast.Conversation, turns: int = len(EXCHANGES)) -> list[float]:
    """Each is the whole call from text to state, with the system's turn before it."""

    def exchange(system: str, user: str) -> None:
        chat.system(system)
        chat.user(user)

    return [seconds(partial(exchange, *pair)) for pair in islice(cycle(EXCHANGES), turns)]


def live_turn(tracker: dast.Tracker, schema: Schema = SCHEMA) -> float:
    return mean(turn_times(tracker.start(schema)))


def side_by_side(*timers: Callable[[], float]) -> list[float]:
    """Medians after a warm-up. Taking turns makes a busy spell on the machine slow them all."""
    results = [[timer() for timer in timers] for _ in range(ROUNDS + 1)]
    return [median(times) for times in zip(*results[1:], strict=True)]


def bert_pass() -> Callable[[], float]:
    # The time of a pass does not depend on the weights, so there is nothing to download.
    return partial(seconds, partial(BertModel(BertConfig()).eval(), torch.randint(1000, 20000, (1, 256))))


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def held_bytes(*chats: dast.Conversation) -> int:
    """All that the conversations keep alive, their encoded schema included and the model apart."""
    sizes: dict[int, int] = {}
    pending: list[Any] = list(chats)
    while pending:
        item = pending.pop()
        if isinstance(item, torch.Tensor):
            sizes[item.untyped_storage().data_ptr()] = item.untyped_storage().nbytes()
        elif id(item) not in sizes and not isinstance(
            item, type | ModuleType | FunctionType | torch.nn.Module | LiveRuntime | Engine | Packer
        ):
            sizes[id(item)] = sys.getsizeof(item)
            pending += gc.get_referents(item)
    return sum(sizes.values())


def idle_conversations(tracker: dast.Tracker) -> Iterator[Row]:
    chats = [tracker.start(SCHEMA) for _ in range(2)]
    for chat in chats:
        turn_times(chat)
    saved = chats[0].to_dict()
    yield Row("a conversation of 8 turns, saved, KB", len(json.dumps(saved)) / 1e3, at_most=50)
    yield Row("the same in memory with its cache, MB", (held_bytes(*chats) - held_bytes(chats[0])) / 1e6)
    chats = [tracker.resume(saved) for _ in range(1000)]
    for chat in chats:
        chat.user("One more thing.")
    yield Row("the same once its cache is taken back, KB", (held_bytes(*chats[:2]) - held_bytes(chats[0])) / 1e3)
    yield Row("peak memory of the process with 1,000 of them, MB", peak_megabytes(), at_most=2000)


def long_conversations(tracker: dast.Tracker) -> Iterator[Row]:
    chat = tracker.start(SCHEMA)
    times = turn_times(chat, 200)
    early_bytes = held_bytes(chat)
    times += turn_times(chat, 1800)
    # Eight turns around each, which are the same eight texts.
    yield Row("turn 200 against turn 10, time", mean(times[196:204]) / mean(times[6:14]), at_most=1.5)
    yield Row("2,000 turns against 200, time", sum(times) / sum(times[:200]), at_most=12)
    yield Row("2,000 turns against 200, memory", held_bytes(chat) / early_bytes, at_most=12)
    session: Any = tracker.engine.start(SCHEMA)
    session.advance(chat.turns[:400])
    steps = len(session.cache.turns.tokens["step_ids"].unique())
    yield Row("steps in the cache at turn 200", steps, at_most=tracker.model.config.window)


def many_services(tracker: dast.Tracker) -> Iterator[Row]:
    others = [entry.service for entry in read_service_bank()]
    schemas = [Schema((*SCHEMA, *others[: count - 1])) for count in (1, 10, 20, 100)]
    one, ten, twenty, hundred = side_by_side(*(partial(live_turn, tracker, schema) for schema in schemas))
    few, many = tracker.start(schemas[1]), tracker.start(schemas[3])
    turn_times(few), turn_times(many)
    yield Row("20 services against one, time", twenty / one, at_most=3)
    yield Row("100 services against 10, time", hundred / ten, at_most=12)
    yield Row("100 services against 10, memory", held_bytes(many) / held_bytes(few), at_most=12)


def batches(tracker: dast.Tracker) -> Row:
    chat = tracker.start(SCHEMA)
    turn_times(chat)
    predict = partial(predict_dialogue, tracker.engine, Dialogue("1", (), tuple(chat.turns)), SCHEMA, "auto")
    live, whole = side_by_side(partial(live_turn, tracker), partial(seconds, predict))
    return Row("`dast predict` against turn by turn, turns per second", live * len(EXCHANGES) / whole, at_least=2)


def exported(tracker: dast.Tracker) -> dast.Tracker:
    from dast.publishing.onnx_export import export

    with TemporaryDirectory() as folder:
        export(tracker, folder)
        return dast.load(folder, backend="onnx")


def on_bert_base(kind: str, tokenizer: Any) -> dast.Tracker:
    """With random weights, which take as long as trained ones."""
    model_class: Any = TRACKERS[kind].model
    model = model_class(model_class.config_class(encoder_config=BertConfig().to_dict()))
    return dast.Tracker(model, DastProcessor(tokenizer, kind, model.config.packer_settings()))


def against_bert(trackers: dict[str, dast.Tracker], targets: dict[str, int]) -> Iterator[Row]:
    yardstick, *times = side_by_side(bert_pass(), *(partial(live_turn, t) for t in trackers.values()))
    yield Row("the yardstick, BERT-base over 256 tokens, ms", yardstick * 1000)
    for name, turn in zip(trackers, times, strict=True):
        yield Row(f"a live turn, {name}: {turn * 1000:.1f} ms; times faster", yardstick / turn, targets.get(name))


def plot(trackers: dict[str, dast.Tracker], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, tracker in trackers.items():
        times = turn_times(tracker.start(SCHEMA), PLOTTED_TURNS)
        axes.plot(range(1, PLOTTED_TURNS + 1), [1000 * turn for turn in times], label=name)
    axes.set(xlabel="user turn", ylabel="milliseconds, one thread", ylim=(0, None))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(path, dpi=110)


def rows(tracker: dast.Tracker, is_quick: bool, plot_file: str | None) -> Iterator[Row]:
    # Peak memory never falls, so it is read before anything large is built.
    turn_times(tracker.start(SCHEMA), 200)
    yield Row("peak memory of the process over 200 turns, MB", peak_megabytes(), at_most=1000)
    trackers = {"PyTorch": tracker}
    if not is_quick:
        yield from idle_conversations(tracker)
        yield from long_conversations(tracker)
        yield from many_services(tracker)
        yield batches(tracker)
        trackers["ONNX int8"] = exported(tracker)
        for kind in ("da-dst", "sm-dst"):
            trackers[f"{kind.upper()} on BERT-base"] = on_bert_base(kind, tracker.processor.tokenizer)
    yield from against_bert(trackers, {"PyTorch": 25, "ONNX int8": 60})
    if plot_file:
        plot(trackers, plot_file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a StreamDST checkpoint's folder or Hub id (default: the bundled model)")
    parser.add_argument("--quick", action="store_true", help="only a live turn in PyTorch, and its memory")
    parser.add_argument("--plot", metavar="FILE", help="draw time against turn number")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    print("| measure | figure | target |\n|---|---|---|")
    is_missed = False
    for row in rows(dast.load(options.model), options.quick, options.plot):
        print(row, flush=True)
        is_missed |= row.is_missed
    sys.exit(is_missed)


if __name__ == "__main__":
    main()
