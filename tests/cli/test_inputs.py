"""Every form of .npy and safetensors input, and the choice of tensors and axis."""

import json

import numpy as np
import pytest
from data_files import Mxfp4, gaussian, npy_bytes, safetensors_bytes
from safetensors.numpy import save_file

GPT2 = {
    "wte.weight": gaussian(50, 32),
    "wpe.weight": gaussian(8, 32),
    "h.0.attn.bias": gaussian(1, 1, 4, 4),
    "h.0.attn.c_attn.weight": gaussian(32, 96),
    "h.0.attn.c_attn.bias": gaussian(96),
    "h.2.mlp.c_fc.weight": gaussian(32, 40),
    "h.10.mlp.c_fc.weight": gaussian(32, 40, seed=2),
    "lm_head.weight": gaussian(50, 32),
    "positions": np.zeros((1, 8), np.int64),
}
LAYERS = ["h.0.attn.c_attn.weight", "h.2.mlp.c_fc.weight", "h.10.mlp.c_fc.weight"]


def axes(report):
    return {tensor["name"]: tensor["axis"] for tensor in report["tensors"]}


def write_shards(folder, index=True):
    homes = {name: f"model-0000{i % 2 + 1}-of-00002.safetensors" for i, name in enumerate(GPT2)}
    folder.mkdir(parents=True)
    for shard in set(homes.values()):
        save_file({name: GPT2[name] for name in GPT2 if homes[name] == shard}, folder / shard)
    if index:
        (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": homes}))


@pytest.mark.parametrize("dtype", ["<f2", ">f2", "<f4", ">f4", "<f8", ">f8"])
@pytest.mark.parametrize("order", "CF")
def test_npy_types_and_orders(mxhw, tmp_path, dtype, order):
    values = np.random.default_rng(3).standard_normal((3, 5, 48)).astype(dtype, order=order)
    np.save(tmp_path / "a.npy", values)
    for axis in (0, 1, -1):
        report = mxhw.json("encode", "a.npy", "--axis", axis, "--scale-bits", 2)
        Mxfp4(values, axis, bits=2).check(report["tensors"][0])


@pytest.mark.parametrize(
    ("shape", "axis", "order"),
    [
        ((), -1, "C"),
        ((70_001,), 0, "C"),
        ((2, 70_001), 1, "F"),
        ((70_001, 3), 0, "C"),
        ((300, 1000), 0, "C"),
        ((7, 1, 300, 90), 2, "C"),
        ((300, 20, 33), 2, "F"),
        ((20_000, 3, 2), 1, "C"),
        ((1,) * 20 + (5,), -1, "F"),
    ],
)
def test_shapes_that_cross_chunks(mxhw, tmp_path, shape, axis, order):
    values = np.asarray(gaussian(*shape), order=order)
    np.save(tmp_path / "a.npy", values)
    expected = Mxfp4(values, axis, block_size=7, bits=3)
    options = ["--axis", axis, "--block-size", 7, "--scale-bits", 3, "-o", "p.safetensors"]
    expected.check(mxhw.json("encode", "a.npy", *options)["tensors"][0])
    mxhw("decode", "p.safetensors", "-o", "b.npy")
    decoded = np.load(tmp_path / "b.npy")
    assert decoded.shape == shape and decoded.tobytes() == expected.decoded.tobytes()


def test_every_finite_half(mxhw, tmp_path):
    halves = np.arange(65536, dtype=np.uint16).view(np.float16)
    for name, values in (("half", halves), ("single", halves.astype(np.float32))):
        np.save(tmp_path / f"{name}.npy", values)
    half, single = (
        mxhw.json("encode", name, "--format", "mxint8", "--block-size", 1)["tensors"][0]
        for name in ("half.npy", "single.npy")
    )
    assert (half["scales"], half["elements"]) == (single["scales"], single["elements"])


def test_npy_header_as_other_writers_spell_it(mxhw, tmp_path):
    values = gaussian(2, 3)
    header = '{"shape":(2L,3L),"fortran_order":False,"descr":"<f4"}\n'
    (tmp_path / "a.bin").write_bytes(npy_bytes(header, values.tobytes()))
    Mxfp4(values).check(mxhw.json("encode", "a.bin")["tensors"][0])


def test_standard_input(mxhw):
    Mxfp4(np.array([[1, 2], [3, 4]])).check(mxhw.json("encode", "-", input="1 2\n3 4\n")["tensors"][0])


@pytest.mark.parametrize("dtype", ["F16", "BF16", "F32", "F64"])
def test_safetensors_types(mxhw, tmp_path, dtype):
    values = (gaussian(4, 40).view(np.uint32) & 0xFFFF0000).view(np.float32)
    if dtype == "BF16":
        data = (values.view(np.uint32) >> 16).astype(np.uint16).tobytes()
    else:
        data = values.astype(f"float{dtype[1:]}").tobytes()
    header = {"w": {"dtype": dtype, "shape": [4, 40], "data_offsets": [0, len(data)]}}
    (tmp_path / "m.safetensors").write_bytes(safetensors_bytes(header, data))
    Mxfp4(values).check(mxhw.json("encode", "m.safetensors")["tensors"][0])


def test_conv1d_weights_are_taken_along_axis_0(mxhw, tmp_path):
    save_file(GPT2, tmp_path / "m.safetensors")
    report = mxhw.json("encode", "m.safetensors")
    assert list(axes(report)) == LAYERS
    for tensor in report["tensors"]:
        Mxfp4(GPT2[tensor["name"]], axis=0).check(tensor)
    assert {tensor["name"]: tensor["reason"] for tensor in report["left_out"]} == {
        "h.0.attn.bias": "not 2-D",
        "h.0.attn.c_attn.bias": "not 2-D",
        "lm_head.weight": "head",
        "positions": "of type I64",
        "wpe.weight": "embedding",
        "wte.weight": "embedding",
    }
    text = mxhw("encode", "m.safetensors").stdout
    assert "Took 3 of 9 tensors" in text and "known from the tensors' names" in text and "wte.weight" in text


@pytest.mark.parametrize("module", ["embedder", "classifier", "score", "text_embedding_model", "head"])
def test_a_network_is_taken_whatever_its_module_is_called(mxhw, tmp_path, module):
    taken = [f"{module}.0.weight", f"{module}.fc.weight", f"{module}.layers.0.q_proj.weight"]
    left = {
        f"{module}.embed_tokens.weight": "embedding",
        f"{module}.patch_embed.proj.weight": "embedding",
        f"{module}.lm_head.weight": "head",
        "other.classifier.1.weight": "head",
    }
    save_file({name: gaussian(4, 32) for name in [*taken, *left]}, tmp_path / "m.safetensors")
    report = mxhw.json("encode", "m.safetensors")
    assert list(axes(report)) == taken
    assert {tensor["name"]: tensor["reason"] for tensor in report["left_out"]} == left


@pytest.mark.parametrize(
    ("config", "axis", "note"),
    [
        ('{"model_type": "gpt2"}', 0, "config.json"),
        ('\ufeff{\r\n"model_type": "gpt2"}\r\n', 0, "config.json"),
        ('{"model_type": "a_relative"}', 0, "names"),
        ('{"model_type": "first", "model_type": "gpt2"}', 0, "config.json"),
        ('{"a": [0, Infinity, -Infinity, NaN], "note": "\\" NaN", "model_type": "gpt2"}', 0, "config.json"),
    ],
)
def test_config_decides_the_axis(mxhw, tmp_path, config, axis, note):
    save_file(GPT2, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text(config)
    for source in ("model.safetensors", "."):
        report = mxhw.json("encode", source)
        assert axes(report) == dict.fromkeys(LAYERS, axis) and note in report["axis_note"]


@pytest.mark.parametrize(
    "shapes",
    [
        {"h.0.attn.c_attn.weight": (96, 32), "h.0.mlp.c_fc.weight": (128, 32)},
        {"layers.0.q_proj.weight": (32, 32), "layers.0.mlp.c_fc.weight": (128, 32)},
        {"layer.0.attention.output.dense.weight": (8, 32), "layers.0.shared_expert.up.weight": (8, 32)},
    ],
)
def test_linear_layers_with_misleading_names(mxhw, tmp_path, shapes):
    save_file({name: gaussian(*shape) for name, shape in shapes.items()}, tmp_path / "m.safetensors")
    assert axes(mxhw.json("encode", "m.safetensors")) == dict.fromkeys(shapes, 1)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--include h.0", {LAYERS[0]: 0}),
        ("--include h.1?", {LAYERS[2]: 0}),
        ("--include mlp --exclude h.2.*", {LAYERS[2]: 0}),
        ("--exclude attn --exclude nothing --axis -1", dict.fromkeys(LAYERS[1:], 1)),
        ("--include wte --include *c_attn.bias", {"wte.weight": 1, "h.0.attn.c_attn.bias": 0}),
    ],
)
def test_include_and_exclude(mxhw, tmp_path, options, expected):
    save_file(GPT2, tmp_path / "m.safetensors")
    assert axes(mxhw.json("encode", "m.safetensors", *options.split())) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--include h.1", "--include 'h.1' matches no tensor"),
        ("--exclude *", "no tensor is taken"),
        ("--include positions", "of type I64"),
        ("--axis 2", "--axis 2 is outside its shape, [32, 96]"),
    ],
)
def test_bad_selection(mxhw, tmp_path, options, message):
    save_file(GPT2, tmp_path / "m.safetensors")
    assert message in mxhw.error("encode", "m.safetensors", *options.split())


def test_shards_and_the_hub_cache(mxhw, tmp_path):
    save_file(GPT2, tmp_path / "m.safetensors")
    write_shards(tmp_path / "bare", index=False)
    write_shards(tmp_path / "cache/blobs")
    for revision in ("old", "new"):
        (tmp_path / "cache/snapshots" / revision).mkdir(parents=True)
    for blob in (tmp_path / "cache/blobs").iterdir():
        hashed = blob.rename(blob.with_name(blob.name.encode().hex()))
        (tmp_path / "cache/snapshots/new" / blob.name).symlink_to(f"../../blobs/{hashed.name}")
    assert "2 revisions" in mxhw.error("encode", "cache")
    (tmp_path / "cache/refs").mkdir()
    (tmp_path / "cache/refs/main").write_text("new")

    expected = mxhw.json("encode", "m.safetensors")
    for source in (
        "bare",
        "cache",
        "cache/snapshots/new/",
        "cache/snapshots/new/model.safetensors.index.json",
    ):
        assert mxhw.json("encode", source) == expected


@pytest.mark.parametrize("index", [True, False])
def test_missing_shard(mxhw, tmp_path, index):
    write_shards(tmp_path / "m", index)
    (tmp_path / "m/model-00002-of-00002.safetensors").unlink()
    assert "m/model-00002-of-00002.safetensors: this shard is missing" in mxhw.error("encode", "m")


def test_one_shard_is_not_the_model(mxhw, tmp_path):
    write_shards(tmp_path / "m")
    assert "shard 2 of 2" in mxhw.json("encode", "m/model-00002-of-00002.safetensors")["input_note"]


def test_a_config_that_is_not_json_stops_every_command(mxhw, tmp_path):
    save_file({"w.weight": gaussian(2, 32)}, tmp_path / "model.safetensors")
    for name in ("hf_quant_config.json", "config.json"):
        (tmp_path / name).write_text('{"model_type": "gpt2",\n}')
        for command in ("encode . --compressed-tensors out", "analyze .", "decode . -o d.safetensors"):
            assert f"{name} is not valid JSON, at line 2" in mxhw.error(*command.split())
    assert not (tmp_path / "out").exists()
