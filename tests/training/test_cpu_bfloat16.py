import pytest
import torch
from torch.nn import functional

from dast.training.cpu_bfloat16 import CpuBfloat16


@pytest.mark.parametrize("shape", [(8,), (0, 8), (3, 7, 8), (32, 8), (517, 8)])
def test_rounding_the_rows_up_changes_neither_outputs_nor_gradients(shape):
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(8, 5), torch.randn(shape, requires_grad=True)
    with torch.autocast("cpu", torch.bfloat16):
        plain = layer(inputs)
        with CpuBfloat16():
            steered = layer(inputs)
    torch.testing.assert_close(steered, plain)
    gradients = [torch.autograd.grad(out.sum(), [inputs, *layer.parameters()]) for out in (steered, plain)]
    torch.testing.assert_close(*gradients, rtol=0.02, atol=0.02)


def test_attention_runs_in_float32():
    states = torch.randn(1, 2, 3, 4).bfloat16()
    with CpuBfloat16(), torch.autocast("cpu", torch.bfloat16):
        mixed = functional.scaled_dot_product_attention(states, states, states, attn_mask=torch.ones(3, 3).bool())
    assert torch.equal(mixed, functional.scaled_dot_product_attention(*[states.float()] * 3))


def test_a_layer_outside_autocast_stays_in_float32():
    with CpuBfloat16():
        assert torch.nn.Linear(8, 5)(torch.randn(3, 8)).dtype == torch.float32
