"""Steers mixed precision around the slow paths of bfloat16 on a CPU."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map_only

_ATTENTION = (functional.scaled_dot_product_attention, functional.multi_head_attention_forward)


class CpuBfloat16(TorchFunctionMode):
    """Takes effect only where autocast is on for the CPU."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        if func is functional.linear and torch.is_autocast_enabled("cpu"):
            return _linear_of_few_shapes(*args, **kwargs)
        if func in _ATTENTION and torch.is_autocast_enabled("cpu"):
            # Its backward pass is several times slower in bfloat16.
            args, kwargs = tree_map_only(Tensor, _widened, (args, kwargs))
            with torch.autocast("cpu", enabled=False):
                return func(*args, **kwargs)
        return func(*args, **kwargs)


def _widened(tensor: Tensor) -> Tensor:
    return tensor.float() if tensor.is_floating_point() else tensor


def _linear_of_few_shapes(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """oneDNN compiles a kernel for each new shape, which takes longer than the product. So rows are rounded up."""
    rows = inputs.reshape(-1, inputs.shape[-1]).to(torch.get_autocast_dtype("cpu"))
    count = len(rows)
    spare = -count % max(16, 2 ** count.bit_length() // 16)
    outputs = functional.linear(torch.cat([rows, rows.new_zeros(spare, rows.shape[1])]), weight, bias)
    return outputs[:count].view(*inputs.shape[:-1], len(weight))
