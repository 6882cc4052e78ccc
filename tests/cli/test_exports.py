"""Models from `encode --compressed-tensors` load in transformers, with the weights that `decode` gives."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.torch

FACTS = json.loads((Path(__file__).resolve().parents[2] / "checkpoint/conversion/loaders.json").read_text())

# One of each kind that has gone wrong. `make test-architectures` takes all that mxhw calls checked.
QUICK = (
    "llama mixtral qwen3_moe deepseek_v3 gpt_oss jamba llava gemma3 biogpt bert falcon mamba t5 nomic_bert"
)
ARCHITECTURES = FACTS["checked"] if os.environ.get("ALL_ARCHITECTURES") else QUICK.split()


def save_tiny(name, folder):
    from tiny_models import tiny_model

    model = tiny_model(name)
    model.save_pretrained(folder / "m")
    return type(model)


def load_both(mxhw, kind, *options, **loading):
    """The export, and a float model of what `decode` makes of a packed file from the same run."""
    import torch

    folder = mxhw.folder
    mxhw("encode", "m", *options, "--compressed-tensors", "out", "-o", "p.safetensors")
    (folder / "floats").mkdir()
    shutil.copy(folder / "m/config.json", folder / "floats")
    mxhw("decode", "p.safetensors", "--out-type", "bf16", "-o", "floats/model.safetensors")
    common = {"dtype": torch.bfloat16, "output_loading_info": True}
    expected, usual_remarks = kind.from_pretrained(folder / "floats", **common)
    exported, remarks = kind.from_pretrained(folder / "out", **common, **loading)
    assert remarks == usual_remarks
    return exported, expected


def assert_same_weights(exported, expected, rtol):
    import torch

    for name, weight in expected.named_parameters():
        torch.testing.assert_close(exported.get_parameter(name), weight, rtol=rtol, atol=0, msg=name)


def logits(model):
    import torch

    tokens = torch.arange(3, 11)[None]
    more = {"decoder_input_ids": tokens} if model.config.is_encoder_decoder else {}
    with torch.no_grad():
        return model(input_ids=tokens, use_cache=False, **more).logits


def has_numbered_experts(folder):
    from checkpoints import stored_tensors

    return any(re.search(r"\.experts\.\d+\.", name) for name in stored_tensors(folder / "model.safetensors"))


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_mxfp4_loads_exactly(mxhw, tmp_path, name):
    assert name in FACTS["checked"]
    exported, expected = load_both(mxhw, save_tiny(name, tmp_path), "--format", "mxfp4")
    assert_same_weights(exported, expected, rtol=0)
    if name in QUICK.split():  # many of the others need pictures or sound
        assert logits(exported).equal(logits(expected))


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_nvfp4_loads_but_for_the_rounding_to_bf16(mxhw, tmp_path, name):
    kind, options = save_tiny(name, tmp_path), ["--format", "nvfp4"]
    if has_numbered_experts(tmp_path / "m"):
        assert "global scale of an expert" in mxhw.error(
            "encode", "m", *options, "--compressed-tensors", "out"
        )
        options += ["--global-scale", 1]
    assert_same_weights(*load_both(mxhw, kind, *options), rtol=2**-6)


@pytest.mark.parametrize("name", ["olmo_hybrid", "dinov2"])
def test_what_is_said_not_to_load_does_not(mxhw, tmp_path, name):
    kind = save_tiny(name, tmp_path)
    assert "will not load" in mxhw("encode", "m", "--compressed-tensors", "out").stdout
    with pytest.raises((RuntimeError, ValueError), match=r"conversion|source keys"):
        kind.from_pretrained(tmp_path / "out")


@pytest.mark.filterwarnings("ignore:You passed `quantization_config`")
@pytest.mark.parametrize(
    ("name", "excluded"),
    [
        ("llava", "vision_tower"),
        ("llava", "language_model"),
        ("llava", "vision_tower.*.0"),
        ("llava", "language_model.*.1.mlp"),
        ("qwen2_vl", "visual"),
        ("gemma3", "vision_tower"),
        ("mixtral", "o_proj"),
        ("biogpt", "fc2"),
        ("bert", "layer.1"),
        ("whisper", "encoder"),
    ],
)
def test_ignore_matches_the_modules_of_a_model_that_stays_packed(mxhw, tmp_path, name, excluded):
    from transformers import CompressedTensorsConfig

    packed = CompressedTensorsConfig(dequantize=False)
    exported, expected = load_both(
        mxhw, save_tiny(name, tmp_path), "--exclude", excluded, quantization_config=packed
    )
    assert any(name.endswith("weight_packed") for name in exported.state_dict())
    exported.hf_quantizer.compressor.decompress_model(exported)
    assert_same_weights(exported, expected, rtol=0)
