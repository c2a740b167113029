"""Writes one step of StreamDST as an ONNX graph, with its cache as inputs and outputs."""

import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from ..conversation.files import FilePath, staged
from ..conversation.onnx_backend import GRAPH_FILE, pack_inputs, pack_outputs, stamp, unpack_inputs
from ..conversation.tracker import Tracker
from ..modeling_dast.stream.passes import Play, Steps
from ..processing.dialogue import Turn
from ..processing.errors import InputError
from ..processing.schema import Intent, Schema, Service, Slot
from ..processing.stream.steps import pack_steps
from ..tracking.trackers import TRACKERS

# The exporter would take any size of 0 or 1 in its example for a constant.
_EXAMPLE = Service(
    "example",
    "An example",
    (Slot("a", "The first slot", ("one", "two and three", "four")), Slot("b", "Another", ("x", "y")), Slot("c")),
    (Intent("Find", "Look for it", False, ("a", "b")), Intent("Book", "Take it", True, ("c",))),
)
_OPSET = 23


def export(tracker: Tracker, folder: FilePath, int8: bool = True) -> None:
    """Writes a whole checkpoint, with the graph beside its weights."""
    model = tracker.model
    if not TRACKERS[model.config.model_type].exports_to_onnx:
        raise InputError(f"only stream-dst can be exported to ONNX, and this model is {model.config.model_type}.")
    if Path(folder).is_file():
        raise InputError(f"{folder}: this is a file, and an export is a folder.")
    graph = _trace(model, tracker.processor.packer)
    with staged(folder) as draft:
        tracker.save_pretrained(draft, model.fits_float16)
        if int8:
            graph = _quantised(graph, draft / GRAPH_FILE)
        onnx.helper.set_model_props(graph, stamp(model))
        onnx.save(graph, draft / GRAPH_FILE)


class _Step(nn.Module):
    def __init__(self, model: Any, names: list[str]) -> None:
        super().__init__()
        self.model, self._names = model, names

    def named_outputs(self, tensors: list[Tensor]) -> dict[str, Tensor]:
        steps, play = unpack_inputs(dict(zip(self._names, tensors, strict=True)))
        reading, (answer,) = self.model.answer(steps, [play], None)
        return pack_outputs(reading, answer)

    def forward(self, tensors: list[Tensor]) -> list[Tensor]:
        return list(self.named_outputs(tensors).values())


@torch.no_grad()
def _trace(model: Any, packer: Any) -> onnx.ModelProto:
    earlier = packer.pack(Schema((_EXAMPLE,)), [Turn("USER", "some words to fill the cache")])
    cache, (service,) = model(**earlier).cache, earlier["services"]
    steps = Steps(pack_steps([packer.cutter.cut([Turn("USER", "one more")])[:1]], 1), 1, 1, cache.turns)
    at = torch.ones(1, 1, dtype=torch.long)
    inputs = pack_inputs(
        steps, Play(service, model.encode_service(service), at, at, torch.zeros(1, 1, 3), cache.queries[0])
    )
    tensors = [tensor.clone(memory_format=torch.contiguous_format) for tensor in inputs.values()]
    step = _Step(model, list(inputs)).eval()
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            step,
            (tensors,),
            input_names=list(inputs),
            output_names=list(step.named_outputs(tensors)),
            dynamic_shapes=([dict.fromkeys(_free_axes(name), torch.export.Dim.DYNAMIC) for name in inputs],),
            opset_version=_OPSET,
            verbose=False,
        )
    assert program
    graph = program.model_proto
    for node in graph.graph.node:
        del node.metadata_props[:]  # These are stack traces, with this machine's paths.
    return graph


def _free_axes(name: str) -> tuple[int, ...]:
    """The axes of an input whose size depends on the schema or on the conversation."""
    group, _, member = name.rpartition(".")
    if member.isdigit():
        return (2,)
    if group in ("service", "schema"):
        return {"links": (0, 1), "option_spellings": (0, 2)}.get(member, (0,))
    return (1,) if group else ()


def _quantised(graph: onnx.ModelProto, scratch: Path) -> onnx.ModelProto:
    """Only the encoder's layers, which are most of the work. The heads add up small probabilities."""
    nodes = [node.name for node in graph.graph.node if node.op_type == "Gemm" and ".layer." in node.input[1]]
    del graph.graph.value_info[:]  # The quantiser transposes weights, and would trip over their old shapes.
    logging.disable(logging.WARNING)
    try:
        quantize_dynamic(
            graph,
            scratch,
            nodes_to_quantize=[f"{name}_MatMul" for name in nodes],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # Otherwise sums overflow on CPUs without VNNI.
        )
    finally:
        logging.disable(logging.NOTSET)
    return onnx.load(scratch)
