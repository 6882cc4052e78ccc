"""mxhw.torch.quantize, against torchao's MX emulation, torch's own operations and the RTL."""

import copy

import pytest

pytestmark = pytest.mark.torch


def rounded(values, axis=-1, element="float4_e2m1fn_x2", rule="FLOOR"):
    """The values after torchao's MX encoder and decoder, in blocks of 32 along the axis, as doubles."""
    import torch
    from torchao.prototype.mx_formats.config import ScaleCalculationMode
    from torchao.prototype.mx_formats.mx_tensor import MXTensor

    rows = values.detach().movedim(axis, -1)
    padded = torch.nn.functional.pad(rows, (0, -rows.shape[-1] % 32)).contiguous()
    encoded = MXTensor.to_mx(
        padded.flatten(0, -2), getattr(torch, element, element), 32, ScaleCalculationMode[rule]
    )
    decoded = encoded.dequantize(torch.float32).reshape(padded.shape)
    return decoded[..., : rows.shape[-1]].movedim(-1, axis).double()


@pytest.mark.parametrize(
    ("name", "element"),
    [
        ("mxfp4", "float4_e2m1fn_x2"),
        ("mxfp6_e2m3", "fp6_e2m3"),
        ("mxfp6_e3m2", "fp6_e3m2"),
        ("mxfp8_e4m3", "float8_e4m3fn"),
        ("mxfp8_e5m2", "float8_e5m2"),
    ],
)
@pytest.mark.parametrize("rule", ["floor", "even", "rceil"])
def test_a_linear_layer_agrees_with_torchao(torch, quantize, name, element, rule):
    layer, inputs = torch.nn.Linear(96, 20), torch.randn(2, 5, 96)
    weight, rows = (rounded(each, -1, element, rule.upper()) for each in (layer.weight, inputs))
    with quantize(layer, f"--format {name} --scale-rule {rule} --acc exact"):
        assert torch.equal(layer(inputs), (rows @ weight.T).float() + layer.bias)
    with quantize(layer, f"--format {name} --scale-rule {rule}", weights_only=True):
        torch.testing.assert_close(layer(inputs), inputs @ weight.float().T + layer.bias)


def test_the_weights_are_operand_a_in_every_form_of_product(torch, quantize):
    from transformers.pytorch_utils import Conv1D

    class Product(torch.nn.Module):
        def __init__(self, form):
            super().__init__()
            self.weight, self.form = torch.nn.Parameter(weight), form

        def forward(self, rows):
            return self.form(rows, self.weight)

    conv1d, inputs = Conv1D(20, 40), torch.randn(3, 40)
    weight = conv1d.weight.data
    expected = (rounded(inputs, -1, "float8_e4m3fn") @ rounded(weight, 0)).float()
    forms = (lambda x, w: x @ w, lambda x, w: (w.T @ x.T).T, lambda x, w: torch.bmm(x[None], w[None])[0])
    for layer in (conv1d, *map(Product, forms)):
        with quantize(layer, "--format-b mxfp8 --acc exact"):
            assert torch.equal(layer(inputs), expected)


@pytest.mark.parametrize(
    ("kind", "settings", "size"),
    [
        ("Conv1d", {"kernel_size": 4, "padding": "same", "dilation": 3}, (2, 40, 11)),
        ("Conv2d", {"kernel_size": (3, 2), "stride": (2, 1), "padding": (1, 2)}, (2, 40, 6, 5)),
        ("Conv2d", {"kernel_size": 3, "padding": 1, "padding_mode": "reflect"}, (40, 4, 5)),
        ("Conv2d", {"kernel_size": 1, "groups": 2, "bias": False}, (2, 64, 3, 3)),
        ("Conv3d", {"kernel_size": 2, "padding": "valid"}, (1, 3, 3, 4, 2)),
        ("ConvTranspose1d", {"kernel_size": 2, "stride": 3, "padding": 2, "groups": 2}, (2, 64, 5)),
        (
            "ConvTranspose2d",
            {"kernel_size": 3, "stride": 2, "output_padding": 1, "dilation": 2},
            (2, 40, 3, 4),
        ),
    ],
)
def test_a_convolutions_blocks_run_along_its_input_channels(torch, quantize, kind, settings, size):
    channels = -1 - int(kind[-2])
    layer, inputs = getattr(torch.nn, kind)(size[channels], 6, **settings), torch.randn(size)
    twin = copy.deepcopy(layer).double()
    twin.weight.data = rounded(layer.weight, 0 if "Transpose" in kind else 1)
    with quantize(layer, "--acc exact"):
        torch.testing.assert_close(layer(inputs), twin(rounded(inputs, channels)).float())
    with quantize(layer, "", weights_only=True):
        torch.testing.assert_close(layer(inputs), twin(inputs.double()).float())


@pytest.mark.parametrize("mask", ["causal", "boolean", "added"])
def test_attentions_two_products(torch, quantize, mask):
    seen = torch.ones(40, 40).tril().bool()
    added = torch.zeros(40, 40).masked_fill(~seen, -torch.inf)
    masks = {"causal": {"is_causal": True}, "boolean": {"attn_mask": seen}, "added": {"attn_mask": added}}

    class Attention(torch.nn.Module):
        def forward(self, *operands):
            return torch.nn.functional.scaled_dot_product_attention(*operands, enable_gqa=True, **masks[mask])

    layer, query, key, value = Attention(), torch.randn(1, 4, 40, 64), *torch.randn(2, 1, 2, 40, 64)
    keys, values = rounded(key).repeat_interleave(2, 1), value.repeat_interleave(2, 1)
    scores = (rounded(query, -1, "fp6_e2m3") @ keys.mT).float() / 8 + added
    shares = rounded(scores.softmax(-1), -1, "fp6_e2m3")
    rows = [shares[..., [n - 1], :n] @ rounded(values[..., :n, :], -2) for n in range(1, 41)]
    expected = torch.cat(rows, -2).float()
    with quantize(layer, "--format-b mxfp6_e2m3 --acc exact", attention=True) as emulation:
        assert torch.equal(layer(query, key, value), expected)
    assert list(emulation.layers) == ["qk", "pv"]


def test_the_accumulator_is_the_configured_one(torch, quantize):
    layer = torch.nn.Linear(3, 1, bias=False)
    layer.weight[:] = torch.tensor([2.0**24, 1, -(2.0**24)])
    for accumulator, expected in (("fp32", 0), ("exact", 1)):
        with quantize(layer, f"--block-size 1 --acc {accumulator}"):
            assert layer(torch.ones(3)).item() == expected
    with (
        quantize(layer, "--block-size 1 --acc exact --max-blocks 2"),
        pytest.raises(ValueError, match="max-blocks"),
    ):
        layer(torch.ones(3))


def test_torchs_own_transformer_does_not_slip_past(torch, quantize):
    layer = torch.nn.TransformerEncoderLayer(32, 2, 64, batch_first=True).eval()
    with quantize(layer, "", attention=True) as emulation:
        layer(torch.randn(1, 5, 32))
    assert (len(emulation.layers), emulation.left_out()) == (6, [])


def test_patterns_choose_layers_and_their_formats(torch, quantize):
    model = torch.nn.Sequential(*(torch.nn.Linear(32, 32) for _ in range(3)))
    torch.nn.utils.parametrizations.weight_norm(model[1])
    model.add_module("classifier", torch.nn.Linear(32, 2))

    def formats(**choices):
        with quantize(model, "", **choices) as emulation:
            model(torch.randn(32))
        return {name: layer.config.format for name, layer in emulation.layers.items()}

    assert formats() == {"0": "mxfp4", "1": "mxfp4", "2": "mxfp4"}
    own = {"[12]": "--format mxint8", "2": "--format nvfp4"}
    assert formats(layers=own, exclude="0") == {"1": "mxint8", "2": "nvfp4"}
    assert formats(include=["classifier"]) == {"classifier": "mxfp4"}
    with pytest.raises(ValueError, match="'mlp' matches no layer"):
        formats(exclude=["mlp"])


def test_the_model_is_given_back_and_new_weights_are_seen(torch, quantize):
    layer, inputs = torch.nn.Linear(32, 4, bias=False).bfloat16(), torch.randn(2, 32).bfloat16()
    plain = layer(inputs)
    emulation = quantize(layer, "")
    first = layer(inputs)
    assert first.dtype == torch.bfloat16 and not torch.equal(first, plain)
    twin = copy.deepcopy(layer)
    assert torch.equal(twin(inputs), first)
    quantize(twin, "").remove()
    assert torch.equal(twin(inputs), plain)
    assert layer(inputs[:0]).shape == (0, 4)
    with pytest.raises(ValueError, match="quantised already"):
        quantize(layer, "")
    with pytest.raises(RuntimeError, match="32 features"):
        layer(inputs[:, 1:])
    layer.weight *= 2
    assert torch.equal(layer(inputs), 2 * first)
    emulation.remove()
    assert torch.equal(layer(inputs), 2 * plain)
