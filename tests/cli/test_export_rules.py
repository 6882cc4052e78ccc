"""What `encode --compressed-tensors` does for its loaders, as far as that shows without PyTorch."""

import json
import re

import numpy as np
import pytest
from checkpoints import Blocks, floats_in, stored_tensors, write_model, write_safetensors
from data_files import gaussian

EXPORT = ("--compressed-tensors", "out")
NVFP4 = ("--format", "nvfp4")
LAYER = "model.layers.0"


def write_layers(folder, names, model_type="llama"):
    """Each layer's values are four times as large as those of the one before."""
    tensors = {f"{name}.weight": gaussian(4, 64) * np.float32(4**i) for i, name in enumerate(names)}
    (folder / "m").mkdir()
    write_model(folder / "m", tensors, {"model_type": model_type})
    return tensors


@pytest.mark.parametrize("given", [(), ("--bases", "g.json")])
@pytest.mark.parametrize(
    ("fused", "alone"),
    [
        ("q_proj k_proj v_proj", "o_proj"),
        ("query key value", "dense"),
        ("wq wk wv", "wo"),
        ("gate_proj up_proj", "down_proj"),
        ("w1 w3", "w2"),
        ("w1 w2", "c_proj"),
        ("q_a_proj kv_a_proj_with_mqa", "q_b_proj"),
        ("in_proj_qkv in_proj_z", "out_proj"),
    ],
)
def test_fused_layers_survive_vllms_one_global_scale(mxhw, tmp_path, fused, alone, given):
    """vLLM keeps the greatest weight_global_scale of the layers that it joins, and divides all by that."""
    names = [f"{LAYER}.{name}" for name in fused.split()]
    others = [f"{LAYER}.{alone}", f"model.layers.1.{fused.split()[0]}"]
    source = write_layers(tmp_path, names + others)
    mxhw("analyze", "m", *NVFP4, "--write-bases", "g.json")
    mxhw("encode", "m", *NVFP4, *given, *EXPORT)
    mxhw("decode", "out", "-o", "d.safetensors")

    def divisor(name):
        return floats_in(tmp_path / "out/model.safetensors", f"{name}.weight_global_scale")[0]

    for name in names:
        original = source[f"{name}.weight"]
        loaded = (
            floats_in(tmp_path / "d.safetensors", f"{name}.weight") * divisor(name) / max(map(divisor, names))
        )
        assert np.linalg.norm(loaded - original) < 0.12 * np.linalg.norm(original)
    for name in others:
        assert divisor(name) == pytest.approx(6 * 448 / np.abs(source[f"{name}.weight"]).max())


def test_stored_global_scales_that_differ_are_refused(mxhw, tmp_path):
    write_layers(tmp_path, [f"{LAYER}.q_proj", f"{LAYER}.k_proj"])
    mxhw("encode", "m", *NVFP4, "-o", "p.safetensors")
    assert "another global scale" in mxhw.error("encode", "p.safetensors", *EXPORT)


def is_ignored(folder, module):
    """As compressed-tensors and vLLM match."""
    ignore = json.loads((folder / "out/config.json").read_text())["quantization_config"]["ignore"]
    return any(re.match(item[3:], module) if item.startswith("re:") else item == module for item in ignore)


@pytest.mark.parametrize("router", ["gate", "router", "router.layer", "gate.wg", "shared_expert_gate"])
def test_routers_stay_floats(mxhw, tmp_path, router):
    name, expert = f"{LAYER}.moe.{router}", f"{LAYER}.moe.experts.0.gate_proj"
    source = write_layers(tmp_path, [name, expert])
    mxhw("encode", "m", *EXPORT)
    stored = stored_tensors(tmp_path / "out/model.safetensors")
    assert stored[f"{name}.weight"][2] == source[f"{name}.weight"].tobytes()
    assert is_ignored(tmp_path, name.replace("moe", "mlp")) and not is_ignored(tmp_path, expert)


def test_a_tied_head_of_any_name_is_ignored(mxhw, tmp_path):
    write_layers(tmp_path, ["h.0.dense", "pooler.dense", "h.0.a+(b"])
    mxhw("encode", "m", *EXPORT, "--exclude", "a+(b")
    for module in ("words_out", "cls.decoder", "lm_heads.0", "base.h.0.a+(b"):
        assert is_ignored(tmp_path, module)
    for module in ("base.h.0.dense", "base.pooler.dense", "pooler.dense"):
        assert not is_ignored(tmp_path, module)


def test_what_would_load_wrongly_is_refused(mxhw, tmp_path):
    write_layers(tmp_path, [f"{LAYER}.mlp.experts.{i}.w1" for i in range(2)], "mixtral")
    assert "global scale of an expert" in mxhw.error("encode", "m", *NVFP4, *EXPORT)
    assert "only if all are packed" in mxhw.error("encode", "m", "--exclude", "experts.1", *EXPORT)
    (tmp_path / "m/config.json").write_text('{"text_config": {"model_type": "llama4_text"}}')
    assert "a layer for each expert" in mxhw.error("encode", "m", *EXPORT)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("model_type", "options", "doubt"),
    [
        ("novel", (), "'novel' have not been checked"),
        ("", (), "No config.json gives the model's type"),
        ("llama", ("--exclude", "k_proj"), "vLLM will not load"),
    ],
)
def test_the_report_says_what_may_not_load(mxhw, tmp_path, model_type, options, doubt):
    write_layers(tmp_path, [f"{LAYER}.q_proj", f"{LAYER}.k_proj"], model_type)
    assert doubt in mxhw("encode", "m", *options, *EXPORT).stdout
    assert doubt in mxhw("encode", "m", *options, *EXPORT, "--json").stderr


def test_the_files_that_a_loader_needs_come_along(mxhw, tmp_path):
    write_layers(tmp_path, [f"{LAYER}.q_proj"])
    needed = (
        "tokenizer.json tokenizer_config.json tokenizer.model vocab.txt merges.txt generation_config.json"
    )
    needed += " special_tokens_map.json preprocessor_config.json chat_template.jinja"
    needed += " additional_chat_templates/tools.jinja"
    (tmp_path / "m/additional_chat_templates").mkdir()
    for index, name in enumerate([*needed.split(), "notes.txt", "train.py", "optimizer.pt", ".env"]):
        (tmp_path / f"blob{index}").write_text(name)
        (tmp_path / "m" / name).symlink_to(tmp_path / f"blob{index}")
    assert mxhw.json("encode", "m", *EXPORT)["input_note"] == ""
    out = tmp_path / "out"
    assert all((out / name).read_text() == name and not (out / name).is_symlink() for name in needed.split())
    assert not any((out / name).exists() for name in ("notes.txt", "train.py", "optimizer.pt", ".env"))

    (tmp_path / "m/vocab.txt").unlink()
    (tmp_path / "m/config.json").write_text('{"model_type": "own", "auto_map": {}}')
    mxhw("encode", "m", *EXPORT)
    assert (out / "train.py").exists() and not (out / "vocab.txt").exists()


@pytest.mark.parametrize(
    ("version", "status"), [("0.12.3.a20251114", 2), ("0.13.0", 2), ("0.13.1.a20260109", 2), ("0.14.0", 0)]
)
def test_mx_scales_from_before_the_librarys_fix_are_refused(mxhw, tmp_path, version, status):
    blocks = Blocks((4, 64))
    write_safetensors(
        tmp_path / "model.safetensors", {"x.weight_packed": blocks.packed, "x.weight_scale": blocks.scales}
    )
    config = {"quantization_config": {"quant_method": "compressed-tensors", "version": version}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    result = mxhw("decode", ".", "-o", "d.npy", status=status)
    assert ("four times too small" in result.stderr) == (status == 2)
