"""Which float tensors are weights, and the axis that each one's product sums over."""

import numpy as np
import pytest
from checkpoints import write_model
from data_files import Mxfp4, gaussian

GATE_UP, DOWN = "l.0.mlp.experts.gate_up_proj", "l.0.mlp.experts.down_proj"
GPT2 = {"h.0.attn.c_attn.weight": ((32, 96), 0), "h.0.mlp.c_proj.weight": ((64, 32), 0)}

# The configuration, each tensor's shape with its axis or None, and what the report must say.
MODELS = {
    "experts, assumed": ({"model_type": "new"}, {GATE_UP: ((2, 64, 32), 2)}, "[E, out, in], assumed"),
    "experts, by type": ({"model_type": "llama4"}, {GATE_UP: ((2, 32, 64), 1)}, "known from config.json"),
    "experts, by bias": (
        None,
        {GATE_UP: ((2, 32, 64), 1), f"{GATE_UP}_bias": ((2, 64), None), DOWN: ((2, 40, 40), 1)},
        "known from the shapes",
    ),
    "experts, by their pair": (None, {GATE_UP: ((2, 32, 64), 1), DOWN: ((2, 32, 32), 1)}, "[E, in, out]"),
    "experts, against their type": (
        {"model_type": "qwen3_vl_moe"},
        {GATE_UP: ((2, 80, 32), 2), DOWN: ((2, 32, 40), 2)},
        "[E, out, in], known from the shapes",
    ),
    "experts, by hidden size": ({"text_config": {"hidden_size": 32}}, {DOWN: ((2, 40, 32), 1)}, "shapes"),
    "experts as modules": (
        {"model_type": "granitemoe"},
        {"l.0.block_sparse_moe.input_linear.weight": ((2, 16, 8), 2)},
        "known from config.json",
    ),
    "convolutions": (
        None,
        {
            "layer1.0.conv1.weight": ((8, 40, 3, 3), 1),
            "layer1.0.downsample.0.weight": ((8, 40, 1, 1), 1),
            "stem.0.weight": ((8, 40, 5), 1),
            "layer1.0.conv_dw.weight": ((40, 1, 3, 3), None),
            "up.weight": ((40, 8, 2, 2), 0),
            "up.bias": ((8,), None),
        },
        "the input channels of convolutions",
    ),
    "no matrix product": (
        {"model_type": "mamba"},
        {
            "l.0.mixer.in_proj.weight": ((16, 32), 1),
            "l.0.norm1.linear.weight": ((16, 32), 1),
            "l.0.attn.in_proj_weight": ((16, 32), 1),
            "l.0.mixer.A_log": ((8, 16), None),
            "l.0.mixer.conv1d.weight": ((8, 1, 4), None),
            "l.0.attn.q_norm.weight": ((4, 8), None),
            "l.0.attn.pos_bias_u": ((4, 8), None),
            "l.0.attn.relative_position_bias_table": ((9, 4), None),
            "l.0.attn.temperature": ((4, 8), None),
            "cls_token": ((1, 1, 32), None),
        },
        "the last axis",
    ),
    "multi-query Linear": (
        None,
        {"h.0.attn.c_attn.weight": ((48, 32), 1), "h.0.mlp.c_fc.weight": ((64, 32), 1)},
        "the last axis",
    ),
    "a relative of GPT-2": ({"model_type": "new"}, GPT2, "known from the tensors' names"),
    "GPT-2 with Linear layers": (
        {"model_type": "gpt2"},
        GPT2 | {"qa_outputs.weight": ((2, 32), 1), "h.0.attn.c_attn.lora_A.weight": ((4, 32), 1)},
        "known from config.json",
    ),
    "GPT-2 beside a tower that borrows its names": (
        None,
        GPT2 | {"visual.0.attn.in_proj_weight": ((96, 32), 1), "visual.0.mlp.c_fc.weight": ((64, 32), 1)},
        "Conv1D",
    ),
}


def write(folder, model):
    config, tensors, _ = MODELS[model]
    values = {name: gaussian(*shape) for name, (shape, _) in tensors.items()}
    write_model(folder, values, config)
    return values


def axes(report):
    return {tensor["name"]: tensor["axis"] for tensor in report["tensors"]}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("options", [[], ["--include", "*"]])
def test_axis(mxhw, tmp_path, model, options):
    values = write(tmp_path, model)
    _, tensors, note = MODELS[model]
    report = mxhw.json("encode", ".", *options)
    assert axes(report) == {name: axis for name, (_, axis) in tensors.items() if axis is not None}
    assert note in report["axis_note"]
    for tensor in report["tensors"]:
        Mxfp4(values[tensor["name"]], tensor["axis"]).check(tensor)


def test_the_user_has_the_last_word(mxhw, tmp_path):
    write(tmp_path, "experts, by type")
    assert axes(mxhw.json("encode", ".", "--axis", -1)) == {GATE_UP: 2}
    write(tmp_path, "no matrix product")
    assert axes(mxhw.json("encode", ".", "--include", "A_log")) == {"l.0.mixer.A_log": 1}


def test_mlx_keeps_channels_last(mxhw, tmp_path):
    write_model(tmp_path, {"conv1.weight": np.ones((8, 3, 40), np.float32)}, metadata={"format": "mlx"})
    assert axes(mxhw.json("encode", ".")) == {"conv1.weight": 2}
