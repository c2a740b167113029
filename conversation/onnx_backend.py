"""Runs StreamDST's turns in ONNX Runtime. The schema's encoding and the router stay in PyTorch."""

import hashlib
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from ..modeling_dast.stream.memory import Elements, Memory
from ..modeling_dast.stream.passes import Answer, Play, Reading, Steps
from ..processing.dialogue import Turn
from ..processing.schema import Schema, Service, Slot
from ..tracking.stream import StreamEngine

GRAPH_FILE = "model.onnx"
GRAPH_FORMAT = 1

_ELEMENT_FIELDS = ("owners", "words", "weights", "mean_words", "vectors")
Tensors = dict[str, Tensor]


def stamp(model: Any) -> dict[str, str]:
    """What a graph records of the model that it was made from."""
    digest = hashlib.sha256(f"{model.config.window} {model.config.span_candidates}".encode())
    for weights in model.parameters():
        digest.update(weights.detach().flatten()[-64:].cpu().numpy().tobytes())
    return {"format_version": str(GRAPH_FORMAT), "model": digest.hexdigest()}


def pack_inputs(steps: Steps, play: Play) -> Tensors:
    """The graph reads one step of one dialogue, for one service."""
    assert steps.past and play.past
    return {
        "step": play.steps,
        "standing": play.standing,
        **_named("turn", steps.turns),
        **_named("service", {name: tensor for name, tensor in play.service.items() if name != "input_ids"}),
        **_memory("schema", Memory(play.elements.layers, {n: getattr(play.elements, n) for n in _ELEMENT_FIELDS})),
        **_memory("past.turns", steps.past),
        **_memory("past.queries", play.past),
    }


def unpack_inputs(inputs: Mapping[str, Tensor]) -> tuple[Steps, Play]:
    step, schema = inputs["step"], _as_memory("schema", inputs)
    elements = Elements(schema.layers, **schema.tokens)
    past = _as_memory("past.queries", inputs)
    play = Play(_group("service", inputs), elements, torch.zeros_like(step), step, inputs["standing"], past)
    return Steps(_group("turn", inputs), step, 1, _as_memory("past.turns", inputs)), play


def pack_outputs(reading: Reading, answer: Answer) -> Tensors:
    return {
        "states": reading.states,
        "summary": reading.summary,
        **_named("probabilities", answer.probabilities),
        **_memory("present.turns", reading.history),
        **_memory("present.queries", answer.queries),
    }


def _named(group: str, tensors: Mapping[str, Tensor]) -> Tensors:
    return {f"{group}.{name}": tensor for name, tensor in tensors.items()}


def _group(group: str, tensors: Mapping[str, Tensor]) -> Tensors:
    start = len(group) + 1
    return {name[start:]: tensor for name, tensor in tensors.items() if name[:start] == f"{group}."}


def _memory(group: str, memory: Memory) -> Tensors:
    return _named(group, {str(at): layer for at, layer in enumerate(memory.layers)} | memory.tokens)


def _as_memory(group: str, tensors: Mapping[str, Tensor]) -> Memory:
    members = _group(group, tensors)
    layers = [tensor for name, tensor in members.items() if name.isdigit()]
    return Memory(layers, {name: tensor for name, tensor in members.items() if not name.isdigit()})


class GraphRuntime:
    def __init__(self, path: str, model: Any, packer: Any) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        try:
            self._graph = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower class.
            raise ValueError(f"{GRAPH_FILE} is not a readable graph: {error}") from error
        found = self._graph.get_modelmeta().custom_metadata_map
        if int(found.get("format_version", GRAPH_FORMAT)) > GRAPH_FORMAT:
            raise ValueError(f"{GRAPH_FILE} has format version {found['format_version']}, which needs a newer dast.")
        if found.get("model") != stamp(model)["model"]:
            raise ValueError(f"{GRAPH_FILE} was made from another model. Run `dast export` again.")
        self._outputs = [output.name for output in self._graph.get_outputs()]

        # One run gives the smallest service that the graph can be asked about, and the shapes of empty memories.
        with torch.inference_mode():
            inputs = packer.pack(Schema((Service("idle", "", (Slot("idle"),)),)), [Turn("USER", "idle")])
            cache, (service,), zero = model(**inputs).cache, inputs["services"], torch.zeros(1, 1, dtype=torch.long)
            self._idle = Play(service, model.encode_service(service), zero, zero, torch.zeros(1, 1, 3), None)
        self._no_turns, self._no_queries = cache.turns.since(1), cache.queries[0].since(1)

    def read(self, steps: Steps) -> Reading:
        return self._run(steps, self._idle._replace(steps=self._idle.steps + steps.first))[0]

    def answer(self, steps: Steps, plays: list[Play], reading: Reading | None) -> tuple[Reading, list[Answer]]:
        results = [self._run(steps, play) for play in plays]
        return results[0][0] if results else reading or self.read(steps), [answer for _, answer in results]

    def _run(self, steps: Steps, play: Play) -> tuple[Reading, Answer]:
        steps = steps._replace(past=steps.past or self._no_turns)
        inputs = pack_inputs(steps, play._replace(past=play.past or self._no_queries))
        arrays = self._graph.run(None, {name: tensor.numpy() for name, tensor in inputs.items()})
        outputs = dict(zip(self._outputs, map(torch.from_numpy, arrays), strict=True))
        reading = Reading(_as_memory("present.turns", outputs), outputs["states"], outputs["summary"])
        return reading, Answer(_group("probabilities", outputs), _as_memory("present.queries", outputs))


class OnnxEngine(StreamEngine):
    block_tokens = 1

    def __init__(self, model: Any, processor: Any, path: str, cache_megabytes: int) -> None:
        super().__init__(model, processor, cache_megabytes)
        self._runtime = GraphRuntime(path, model, self.packer)
