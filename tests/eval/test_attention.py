"""Attention under `attention=True`: its masks, and the modules that hide it."""

import pytest

pytestmark = pytest.mark.torch

# Scales that stand alone, under a base, and under g.
CONFIGS = ["--format mxfp4", "--scale-bits 3", "--scale-mantissa 4", "--format nvfp4"]


@pytest.fixture
def attend(torch):
    class Attention(torch.nn.Module):
        def forward(self, *operands, **options):
            return torch.nn.functional.scaled_dot_product_attention(*operands, **options)

    return Attention()


@pytest.mark.parametrize("config", CONFIGS)
def test_what_is_masked_changes_nothing(torch, quantize, attend, config):
    from torch.nn.attention.bias import causal_upper_left

    places = torch.arange(40)
    late, scattered, middle = places >= 21, places % 3 == 0, (places - 20).abs() <= 2

    def added(hidden, value):
        return {"attn_mask": torch.rand(40).masked_fill(hidden, value)[None]}

    # The options, the positions that are changed, and the queries that do not see them.
    cases = [
        ({"is_causal": True}, late, ~late),
        ({"attn_mask": causal_upper_left(40, 40)}, late, ~late),
        ({"attn_mask": ~scattered[None]}, scattered, ~scattered),
        ({"attn_mask": torch.stack([~late, ~late & ~scattered])[:, None]}, late, ~late),
        ({"attn_mask": (places[:, None] - places).abs() < 4}, middle, (places - 20).abs() > 5),
        ({"attn_mask": late[:, None] == late}, ~late, late),
        *((added(~late, value), ~late, late) for value in (-torch.inf, torch.finfo().min, -1e4, -100)),
    ]
    operands = torch.randn(3, 1, 2, 40, 32)
    with quantize(attend, config, attention=True):
        for options, changed, blind in cases:
            before, after = (
                attend(*each, **options) for each in (operands, operands.where(~changed[:, None], 1e4))
            )
            assert before[..., blind, :].equal(after[..., blind, :]), options
            plain = torch.nn.functional.scaled_dot_product_attention(*operands, **options)
            assert 0.01 < (before - plain).norm() / plain.norm() < 0.4


@pytest.mark.parametrize("config", CONFIGS)
def test_a_prompt_gives_what_decoding_it_gives(torch, quantize, attend, config):
    from torch.nn.attention.bias import causal_lower_right

    query, key, value = torch.randn(3, 1, 2, 36, 32)
    with quantize(attend, config, attention=True):
        steps = [attend(query[:, :, [n - 1]], key[:, :, :n], value[:, :, :n]) for n in range(31, 37)]
        found = attend(query[:, :, 30:], key, value, causal_lower_right(6, 36))
    torch.testing.assert_close(found, torch.cat(steps, 2))


def test_later_tokens_and_padding_change_no_logit_of_a_model(torch, quantize, tiny):
    model, places = tiny("llama", intermediate_size=32), torch.arange(24)[None]
    kept, mask = (places >= 3) & (places < 15), places >= 3
    with quantize(model, "", attention=True):
        before, after = (
            model(tokens, attention_mask=mask).logits for tokens in (places, places.where(kept, 39))
        )
    assert before[kept].equal(after[kept])


def test_a_query_that_sees_nothing_gives_zeros_and_autocast_sets_the_type(torch, quantize, attend):
    operands, mask = torch.randn(3, 5, 32), torch.ones(5, 5).tril(-1).bool()
    with quantize(attend, "--format nvfp4", attention=True), torch.autocast("cpu"):
        found = attend(*operands, mask)
    assert found.dtype == torch.bfloat16 and not found[0].any() and found[1:].any(-1).all()


@pytest.mark.parametrize("options", [{}, {"average_attn_weights": False}, {"need_weights": False}])
@pytest.mark.parametrize("shape", [(6, 2, 64), (6, 64)])
def test_multihead_attention(torch, quantize, options, shape):
    layer, inputs = torch.nn.MultiheadAttention(64, 2).eval(), torch.randn(shape)
    options = options | {"key_padding_mask": (torch.arange(6) > 3).expand(*shape[1:-1], -1)}
    with quantize(layer, "--format mxint8", attention=True) as emulation:
        found = layer(inputs, inputs, inputs, **options)
    assert set(emulation.layers) == {"in_proj_weight", "qk", "pv", "out_proj"}
    assert all(each.b.values for each in emulation.layers.values())
    torch.testing.assert_close(found, layer(inputs, inputs, inputs, **options), atol=0.03, rtol=0)


def test_attention_that_is_written_out_is_refused(mxhw, torch, quantize, tiny):
    model, tokens = tiny("llama", intermediate_size=32), torch.arange(8)[None]
    model.model.layers[1].self_attn.config = type(model.config)(attn_implementation="eager")
    refusal = pytest.raises(mxhw.Error, match=r"layers.1.self_attn does .* attn_implementation='sdpa'")
    with refusal, quantize(model, "", attention=True):
        model(tokens)
    with quantize(model, "", attention=True, exclude=["1.self_attn.qk", "1.self_attn.pv"]) as emulation:
        model(tokens)
    assert [name for name in emulation.layers if name.endswith("qk")] == ["model.layers.0.self_attn.qk"]

    layer = torch.nn.Linear(8, 8)
    with quantize(layer, "", attention=True), pytest.raises(mxhw.Error, match="found no product"):
        layer(torch.ones(8))
