"""Quantised checkpoints in every safetensors layout: read to their values, or refused by name."""

import json
import resource
from typing import NamedTuple

import numpy as np
import pytest
from checkpoints import (
    VALUES,
    Blocks,
    Typed,
    finite_codes,
    floats_in,
    stored_tensors,
    swizzled,
    write_model,
    write_safetensors,
)
from data_files import E2M1, Mxfp4, bit_string, gaussian

SHAPE = (130, 192)
FP4, NV = Blocks(SHAPE), Blocks(SHAPE, nvfp4=True)
FP4_STACK, NV_STACK = Blocks((3, 40, 64)), Blocks((3, 40, 64), nvfp4=True)
MX = {element: Blocks(SHAPE, element) for element in ("e2m3", "e3m2", "e4m3", "e5m2")}
G = np.array(0.3, np.float32)
GS = np.float32([0.3, 7, 1e-3]).reshape(3, 1, 1)
EXPERTS = "mlp.experts.gate_up_proj"


class Case(NamedTuple):
    tensors: dict
    values: np.ndarray
    format: str = ""  # if its blocks are kept
    config: dict | None = None
    metadata: dict | None = None
    name: str = "x.weight"
    axis: int = 1


def quantised(method, **more):
    return {"quantization_config": {"quant_method": method, **more}}


def quark(dtype, **layers):
    named = {pattern: {"weight": {"dtype": kind}} for pattern, kind in layers.items()}
    return quantised("quark", global_quant_config={"weight": {"dtype": dtype}}, layer_quant_config=named)


def torchao(kind, **data):
    return {"x.weight": json.dumps({"_type": kind, "_data": data}), "tensor_names": '["x.weight"]'}


def e4m3(codes):
    return Typed("F8_E4M3", codes)


def e8m0(codes):
    return Typed("F8_E8M0", codes)


def turned(array):
    return array.swapaxes(1, 2)


def pair(elements, scales, **more):
    return {"x.weight": elements, "x.weight_scale": scales} | {f"x.{k}": v for k, v in more.items()}


def mlx(blocks):
    return {"x.weight": blocks.packed.view(np.uint32), "x.scales": blocks.scales}


def ao(elements, scales, **more):
    return {"x._weight_qdata": elements, "x._weight_scale": scales} | {f"x.{k}": v for k, v in more.items()}


def fp8(shape, tile, stored=None, element="e4m3", name="x.weight", ending="_scale", **more):
    codes = finite_codes(element, shape)
    scales = np.abs(gaussian(*(-(-length // side) for length, side in zip(shape, tile, strict=True)))) + 0.1
    spread = scales[np.ix_(*(np.arange(length) // side for length, side in zip(shape, tile, strict=True)))]
    tensors = {
        name: Typed(f"F8_{element.upper()}", codes),
        name + ending: scales if stored is None else scales.reshape(stored),
    }
    return Case(tensors, VALUES[element][codes] * spread, name=name, axis=len(shape) - 1, **more)


CT_NVFP4 = {"x.weight_packed": NV.packed, "x.weight_scale": e4m3(NV.scales), "x.weight_global_scale": G[None]}
QUARK_BLOCKS = np.dstack([FP4.scales - np.uint8(127), FP4.packed.reshape(130, 6, 16)]).reshape(130, -1)
TILE_CODES = np.uint8([[120, 125], [130, 118]])
FLOAT_SCALES = np.abs(gaussian(130, 6))

LAYOUTS = {
    "fp8 by tensor": fp8(SHAPE, SHAPE, ()),
    "fp8 by tensor, [1]": fp8(SHAPE, SHAPE, (1,), "e5m2"),
    "fp8 by row": fp8(SHAPE, (1, 192), element="e4m3fnuz"),
    "fp8 by row, [N]": fp8((64, 64), (1, 64), (64,)),
    "fp8 by group": fp8(SHAPE, (1, 64)),
    "fp8 by ragged tile": fp8(SHAPE, (128, 128), ending="_scale_inv"),
    "fp8 by declared tile": fp8(SHAPE, (100, 96), config=quantised("fp8", weight_block_size=[100, 96])),
    "fp8 by tile, four axes": fp8((256, 384), (128, 128), (2, 1, 3, 1)),
    "fp8 by expert": fp8((3, 40, 64), (1, 40, 64), (3,), name=EXPERTS),
    "fp8 experts by tile": fp8((3, 130, 192), (1, 128, 128), name=EXPERTS, ending="_scale_inv"),
    "fp8 under E8M0 tiles": Case(
        {"x.weight": e4m3(MX["e4m3"].codes), "x.scale": e8m0(TILE_CODES)},
        VALUES["e4m3"][MX["e4m3"].codes]
        * np.exp2(TILE_CODES - 127.0).repeat(128, 0).repeat(128, 1)[:130, :192],
    ),
    "fp4 under floats": Case(
        {"x.weight_packed": FP4.packed, "x.weight_scale": FLOAT_SCALES},
        E2M1[FP4.codes] * FLOAT_SCALES.repeat(32, 1),
    ),
    "mxfp4": Case(pair(FP4.packed, FP4.scales), FP4.values, "mxfp4", quantised("quark")),
    "mxfp4 as F4": Case(pair(Typed("F4", FP4.packed, SHAPE), e8m0(FP4.scales)), FP4.values, "mxfp4"),
    "mxfp4, DeepSeek": Case(
        {"x.weight": FP4.packed.view(np.int8), "x.scale": e8m0(FP4.scales)},
        FP4.values,
        "mxfp4",
        quantised("fp8", weight_block_size=[128, 128]),
    ),
    "mxfp4, Quark's blocks": Case({"x.weight": QUARK_BLOCKS}, FP4.values, "mxfp4", quantised("quark")),
    "mxfp4, gpt-oss": Case(
        {f"{EXPERTS}_blocks": FP4_STACK.packed.reshape(3, 40, 2, 16), f"{EXPERTS}_scales": FP4_STACK.scales},
        turned(FP4_STACK.values),
        "mxfp4",
        name=EXPERTS,
    ),
    "mxfp4, MLX": Case(mlx(FP4), FP4.values, "mxfp4", {"quantization": {"mode": "mxfp4", "bits": 4}}),
    "mxfp4, torchao": Case(ao(FP4.packed, e8m0(FP4.scales)), FP4.values, "mxfp4"),
    "mxfp4, swizzled": Case(
        ao(FP4.packed, e8m0(swizzled(FP4.scales))),
        FP4.values,
        "mxfp4",
        metadata=torchao("MXTensor", block_size=32, is_swizzled_scales=True),
    ),
    "mxfp6, Quark": Case(
        pair(MX["e2m3"].packed, FP4.scales), MX["e2m3"].values, "mxfp6_e2m3", quark("fp6_e2m3")
    ),
    "mxfp6, Quark by layer": Case(
        pair(MX["e3m2"].packed, FP4.scales),
        MX["e3m2"].values,
        "mxfp6_e3m2",
        quark("fp4", **{"*x": "fp6_e3m2"}),
    ),
    "mxfp6, torchao": Case(
        ao(MX["e3m2"].codes, e8m0(FP4.scales)),
        MX["e3m2"].values,
        "mxfp6_e3m2",
        metadata=torchao("MXTensor", elem_dtype="fp6_e3m2"),
    ),
    "mxfp8": Case(pair(e4m3(MX["e4m3"].codes), FP4.scales), MX["e4m3"].values, "mxfp8_e4m3"),
    "mxfp8 in E5M2": Case(
        pair(Typed("F8_E5M2", MX["e5m2"].codes), FP4.scales), MX["e5m2"].values, "mxfp8_e5m2"
    ),
    "mxfp8, MLX": Case(mlx(MX["e4m3"]), MX["e4m3"].values, "mxfp8_e4m3"),
    "nvfp4 that multiplies": Case(
        pair(NV.packed, e4m3(NV.scales), weight_scale_2=G, input_scale=G), NV.values * G, "nvfp4"
    ),
    "nvfp4 with g in BF16": Case(
        pair(NV.packed, e4m3(NV.scales), weight_scale_2=Typed("BF16", np.array(0x3FC0, np.uint16))),
        NV.values * 1.5,
        "nvfp4",
    ),
    "nvfp4 that divides": Case(CT_NVFP4, NV.values / G, "nvfp4"),
    "nvfp4, MLX": Case(mlx(NV), NV.values, "nvfp4"),
    "nvfp4, torchao without g": Case(ao(NV.packed, e4m3(NV.scales)), NV.values, "nvfp4"),
    "nvfp4 experts, swizzled": Case(
        ao(NV_STACK.packed, e4m3(swizzled(NV_STACK.scales)), _weight_per_tensor_scale=GS),
        NV_STACK.values * GS,
        "nvfp4",
        metadata=torchao("NVFP4Tensor", block_size=16, is_swizzled_scales=True),
        axis=2,
    ),
    "nvfp4 experts, turned": Case(
        {
            EXPERTS: turned(NV_STACK.packed),
            f"{EXPERTS}_weight_scale": e4m3(turned(NV_STACK.scales)),
            f"{EXPERTS}_weight_scale_2": GS.ravel(),
        },
        turned(NV_STACK.values * GS),
        "nvfp4",
        name=EXPERTS,
    ),
}


def decoded(mxhw, source, name="x.weight", *options):
    mxhw("decode", source, "-o", "d.safetensors", *options)
    return floats_in(mxhw.folder / "d.safetensors", name)


@pytest.mark.parametrize("case", LAYOUTS.values(), ids=LAYOUTS)
def test_layout(mxhw, tmp_path, case):
    (tmp_path / "m").mkdir()
    write_model(tmp_path / "m", case.tensors, case.config, case.metadata)
    values = case.values.astype(np.float32)
    assert np.array_equal(decoded(mxhw, "m", case.name), values)

    report = mxhw.json("analyze", "m", "--include", "*")
    (tensor,) = report["results"][0]["tensors"]
    assert (tensor["name"], tensor["axis"], report["format"]) == (
        case.name,
        case.axis,
        case.format or "mxfp4",
    )
    mxhw("encode", "m", "-o", "p.safetensors")
    if not case.format:
        expected = Mxfp4(values, case.axis)
        assert (tensor["lo"], tensor["hi"]) == (expected.scales.min(), expected.scales.max())
        values = expected.decoded
    elif case.format != "nvfp4":
        assert (tensor["lo"], tensor["hi"]) == (110, 121)
    assert np.array_equal(decoded(mxhw, "p.safetensors", case.name), values)


@pytest.mark.parametrize("case", LAYOUTS.values(), ids=LAYOUTS)
def test_what_is_not_converted_passes_through(mxhw, tmp_path, case):
    write_model(tmp_path, case.tensors | {"other.weight": gaussian(2, 32)}, case.config, case.metadata)
    source = stored_tensors(tmp_path / "model.safetensors")
    del source["other.weight"]
    mxhw("encode", "model.safetensors", "--include", "other", "-o", "p.safetensors")
    assert source.items() <= stored_tensors(tmp_path / "p.safetensors").items()
    again = mxhw.json("analyze", "p.safetensors", "--include", "*")["results"][0]["tensors"]
    assert [tensor["name"] for tensor in again] == ["other.weight"]


@pytest.mark.parametrize("layout", ["fp8 by row, [N]", "nvfp4 that divides", "nvfp4 that multiplies"])
def test_bf16_is_rounded_once(mxhw, tmp_path, layout):
    case = LAYOUTS[layout]
    write_model(tmp_path, case.tensors)
    expected = to_bf16(case.values)
    assert np.array_equal(decoded(mxhw, "model.safetensors", case.name, "--out-type", "bf16"), expected)


def to_bf16(values):
    fraction, exponent = np.frexp(values)
    return np.ldexp(np.rint(fraction * 256), exponent - 8)


def test_a_product_that_fp32_would_round_to_a_tie(mxhw, tmp_path):
    scales = np.float32((1.25 + np.arange(1, 64, 2) / 256) / 1.125)
    write_model(tmp_path, pair(e4m3(np.full((32, 1), 0x39, np.uint8)), scales))
    exact = 1.125 * scales.astype(np.float64)
    assert not np.array_equal(to_bf16(exact), to_bf16(np.float32(exact)))
    assert np.array_equal(decoded(mxhw, ".", "x.weight", "--out-type", "bf16").ravel(), to_bf16(exact))


def test_a_nan_scale_is_counted(mxhw, tmp_path):
    elements = bit_string([1, 7] * 16, 4).reshape(1, 16)
    write_model(tmp_path, pair(elements, e4m3(np.uint8([[0xB8, 0x7F]])), weight_scale_2=np.float32([0.5])))
    assert np.array_equal(decoded(mxhw, ".")[0], [0.25, 3] * 8 + [np.nan] * 16, equal_nan=True)
    assert mxhw.json("analyze", "model.safetensors")["results"][0]["tensors"][0]["non_finite_blocks"] == 1


def test_formats_mixed_by_layer(mxhw, tmp_path):
    layers = {"a": "nvfp4 that divides", "b": "fp8 by ragged tile", "c": "mxfp8"}
    tensors = {
        new + name[1:]: data for new, key in layers.items() for name, data in LAYOUTS[key].tensors.items()
    }
    write_model(tmp_path, tensors | {"b.input_scale": np.ones((1, 1), np.float32)})
    report = mxhw.json("analyze", ".")
    assert [tensor["name"] for tensor in report["results"][0]["tensors"]] == [
        "a.weight",
        "b.weight",
        "c.weight",
    ]
    assert report["left_out"][0]["reason"] == "companion of a quantised weight"
    assert "a side of 128 was assumed" in report["input_note"]
    assert "tensor 'c.weight': is MX already" in mxhw.error("encode", ".")
    for new, key in layers.items():
        assert np.array_equal(decoded(mxhw, ".", f"{new}.weight"), LAYOUTS[key].values.astype(np.float32))


def test_turned_experts_wider_than_one_reading(mxhw, tmp_path):
    rng = np.random.default_rng(2)
    packed = rng.integers(0, 256, (1, 1024, 2100), np.uint8)
    scales = rng.integers(120, 130, (1, 64, 2100), np.uint8)
    write_model(tmp_path, {EXPERTS: packed, f"{EXPERTS}_weight_scale": scales})
    mxhw("encode", ".", "-o", "p.safetensors")
    stored = stored_tensors(tmp_path / "p.safetensors")
    assert stored[f"{EXPERTS}.mx_elements"][2] == turned(packed).tobytes()
    assert stored[f"{EXPERTS}.mx_scales"][2] == turned(scales).tobytes()


def zeros(dtype, *shape):
    return np.zeros(shape, dtype)


GPTQ = {"x.qweight": zeros("i4", 32, 64), "x.qzeros": zeros("i4", 2, 8), "x.scales": zeros("f2", 2, 64)}
AFFINE = {"x.weight": zeros("u4", 24, 16), "x.scales": zeros("f2", 24, 2), "x.biases": zeros("f2", 24, 2)}
FP8 = LAYOUTS["fp8 by group"].tensors

REFUSED = [
    ("GPTQ", GPTQ, quantised("gptq")),
    ("GPTQ", GPTQ, None),
    ("AWQ", GPTQ | {"x.qweight": zeros("i4", 256, 8)}, None),
    (
        "AWQ",
        pair(zeros("u1", 8, 128), zeros("f4", 16, 1)),
        {"quantization_config": {"quant_algo": "INT4_AWQ"}},
    ),
    ("MLX's affine", AFFINE, {"quantization": {"group_size": 64, "bits": 4}}),
    ("MLX's affine", AFFINE, None),
    ("bitsandbytes", {"x.weight": zeros("u1", 512, 1), "x.weight.absmax": zeros("f4", 16)}, None),
    ("INT8", pair(zeros("i1", 8, 32), zeros("f4", 8, 1)), None),
    ("packed integers", {"x.weight_packed": zeros("i4", 8, 16), "x.weight_scale": zeros("f2", 8, 1)}, None),
    ("'hqq'", {"x.W_q": zeros("u1", 8, 64), "x.scale": zeros("f2", 16, 1)}, quantised("hqq")),
    (
        "'novel'",
        {"x.cells": zeros("i1", 8, 64), "x.lut": zeros("f2", 8, 16)},
        {"text_config": quantised("novel")},
    ),
    ("'novel'", FP8, quantised("novel")),
    ("unknown quantisation", {"x.cells": zeros("i1", 8, 64), "x.row_scales": zeros("f2", 8, 2)}, None),
    ("unknown quantisation", pair(zeros("u1", 8, 64), zeros("f4", 8, 4)), None),
    ("unknown quantisation", pair(FP4.packed, FP4.scales), quark("int4")),
    ("unknown quantisation", FP8 | {"x.weight_zero_point": np.ones(130, np.int8)}, None),
    ("unknown quantisation", FP8, quantised("fp8", weight_block_size=[128, 128])),
    ("no scales that mxhw knows", {"x.weight": FP8["x.weight"]}, quantised("fp8")),
    ("without its global scale", pair(NV.packed, e4m3(NV.scales)), None),
    ("E2M3 or E3M2", pair(MX["e2m3"].packed, FP4.scales), None),
]


@pytest.mark.parametrize(("name", "tensors", "config"), REFUSED)
def test_refused_by_name(mxhw, tmp_path, name, tensors, config):
    write_model(tmp_path, tensors | {"visual.fc.weight": gaussian(4, 32)}, config)
    for command in ("analyze .", "encode . --include *", "decode . -o d.safetensors"):
        assert name in mxhw.error(*command.split())
    for choice in (["--include", "visual"], ["--exclude", "x"]):
        taken = mxhw.json("analyze", ".", *choice)["results"][0]["tensors"]
        assert [tensor["name"] for tensor in taken] == ["visual.fc.weight"]


def test_scales_are_never_weights(mxhw, tmp_path):
    write_model(tmp_path, AFFINE)
    assert "no tensor is taken (companion" in mxhw.error(
        "analyze", ".", "--include", "scales", "--include", "biases"
    )
    write_model(tmp_path, {"a.weight": gaussian(2, 32), "x.weight_scale_inv": gaussian(2, 2)})
    assert mxhw.json("analyze", ".")["left_out"][0]["name"] == "x.weight_scale_inv"


def test_floats_under_an_unknown_method(mxhw, tmp_path):
    write_model(tmp_path, {"x.weight": gaussian(2, 32)}, quantised("novel"))
    assert "the quantisation 'novel', as its config.json says" in mxhw.error("analyze", ".")
    mxhw("analyze", ".", "--include", "x")


@pytest.mark.parametrize("others", [{"y.weight": gaussian(300, 300)}, {"y.weight": zeros("i1", 300, 300)}])
def test_an_answer_from_the_smaller_part_says_so(mxhw, tmp_path, others):
    write_model(tmp_path, CT_NVFP4 | others)
    for command in ("analyze", "encode"):
        assert "no answer for the whole model" in mxhw.json(command, ".")["input_note"]


def write_index(folder, homes):
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": homes}))


def test_parts_in_different_shards(mxhw, tmp_path):
    for name, tensor in CT_NVFP4.items():
        write_safetensors(tmp_path / f"{name}.safetensors", {name: tensor})
    write_index(tmp_path, {name: f"{name}.safetensors" for name in CT_NVFP4})
    assert np.array_equal(decoded(mxhw, "."), (NV.values / G).astype(np.float32))


def test_the_report_says_which_file_was_read(mxhw, tmp_path):
    write_safetensors(tmp_path / "shard.safetensors", {"a.weight": gaussian(2, 32)})
    write_index(tmp_path, {"a.weight": "shard.safetensors"})
    assert mxhw.json("analyze", ".")["input_note"] == ""
    write_model(tmp_path, {"a.weight": gaussian(2, 32)})
    assert "read 'model.safetensors', and not 'shard.safetensors'" in mxhw("analyze", ".").stdout.replace(
        "\n", " "
    )


@pytest.mark.parametrize("home", ["1", "2"])
def test_the_indexed_copy_counts(mxhw, tmp_path, home):
    copies = {"1": gaussian(2, 32), "2": gaussian(2, 32, seed=2) * 100}
    for shard, values in copies.items():
        write_safetensors(tmp_path / f"{shard}.safetensors", {"a.weight": values, f"b{shard}": values})
    assert "is also in" in mxhw.error("encode", ".")
    write_index(tmp_path, {"a.weight": f"{home}.safetensors", "b1": "1.safetensors", "b2": "2.safetensors"})
    report = mxhw.json("encode", ".")
    Mxfp4(copies[home]).check(report["tensors"][0])
    assert "the indexed copy was read" in report["input_note"]


def test_more_shards_than_descriptors(mxhw, tmp_path):
    (tmp_path / "m").mkdir()
    for shard in range(1, 1101):
        tensors = {f"h.{shard}.weight": np.full((1, 32), shard, np.float32)}
        write_safetensors(tmp_path / f"m/model-{shard:05}-of-01100.safetensors", tensors)
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))}
    assert len(mxhw.json("analyze", "m", **limit)["results"][0]["tensors"]) == 1100
    mxhw("encode", "m", "-o", "p.safetensors", **limit)
    assert decoded(mxhw, "p.safetensors", "h.1024.weight").tolist() == [[1024] * 32]
