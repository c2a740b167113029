"""The quickest way that this CPU has to take a few dozen tokens through a linear layer."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

Product = Callable[[Tensor], Tensor]

# Up to this many tokens, the time goes on reading the weights and not on multiplying.
_FEW_TOKENS = 96
_USUAL_TOKENS = 48


def product(weight: Tensor, bias: Tensor) -> Product:
    """MKL, which torch uses on x86, repacks the weights at each call and is slow on AMD. oneDNN keeps them packed."""
    if weight.dtype == torch.float32 and torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available():
        return partial(_prepacked, torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_TOKENS), bias)
    return partial(_plain, weight, bias)


def _prepacked(weight: Tensor, bias: Tensor, states: Tensor) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise.default(states, weight, bias, "none", [], "")


def _plain(weight: Tensor, bias: Tensor, states: Tensor) -> Tensor:
    if len(states) <= _FEW_TOKENS:  # With the weights on the left, the BLAS library does not repack them.
        return torch.addmm(bias[:, None], weight, states.T).T
    return (states @ weight.T).add_(bias)
