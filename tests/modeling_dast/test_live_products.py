import pytest
import torch

from dast.modeling_dast.stream.live_products import product


@pytest.mark.parametrize("has_onednn", [True, False])
@pytest.mark.parametrize("tokens", [1, 44, 300])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_a_product_is_the_linear_layers(monkeypatch, has_onednn, tokens, dtype):
    if not has_onednn:
        monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    torch.manual_seed(0)
    layer, states = torch.nn.Linear(32, 96, dtype=dtype), torch.randn(32, tokens, dtype=dtype).T
    with torch.no_grad():
        torch.testing.assert_close(product(layer.weight, layer.bias)(states), layer(states))
