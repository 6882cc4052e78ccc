"""Scales with a mantissa and NVFP4 in files, and the files of the first release."""

import json

import numpy as np
import pytest
from checkpoints import E4M3, Blocks, Typed, floats_in, stored_tensors, write_model
from data_files import E2M1, bit_string, gaussian, split_safetensors
from safetensors.numpy import save_file

E4M4 = ["--scale-mantissa", 4]
NVFP4 = ["--format", "nvfp4"]
NVFP4_E5M3 = ["--format", "nvfp4_e5m3"]


def metadata_in(path):
    return split_safetensors(path.read_bytes())[0]["__metadata__"]


def values_of(tensor):
    """Of a tensor from `encode --json`, in E4M4 or NVFP4."""
    scales = np.array(tensor["scales"])
    if "global_scale" in tensor:
        scales = E4M3[scales] * tensor["global_scale"]
    else:
        scales = np.exp2(tensor["base"] + (scales >> 4) - 127.0) * (1 + (scales & 15) / 16)
    elements = E2M1[tensor["elements"]].reshape(len(scales), -1)
    return (elements * scales[:, None]).astype(np.float32).reshape(tensor["shape"])


def test_vectors_from_exact_rationals(mxhw, tmp_path, root):
    vectors = [
        json.loads(line) for line in (root / "tests/model/scale_vectors.jsonl").read_text().splitlines()
    ]
    for options in {vector["options"] for vector in vectors}:
        group = {f"v{i}": vector for i, vector in enumerate(vectors) if vector["options"] == options}
        words = {
            name: [[int(word, 16) for word in row.split()] for row in v["input"]] for name, v in group.items()
        }
        save_file(
            {name: np.uint32(rows).view(np.float32) for name, rows in words.items()},
            tmp_path / "v.safetensors",
        )
        tensors = mxhw.json("encode", "v.safetensors", *options.split())["tensors"]
        assert len(tensors) == len(group)
        for tensor in tensors:
            expected = {
                key: value for key, value in group[tensor["name"]].items() if key not in ("input", "options")
            }
            assert expected.items() <= tensor.items()


@pytest.mark.parametrize("options", [E4M4, NVFP4])
def test_version_2(mxhw, tmp_path, options):
    values = gaussian(2100, 64)
    values[-1, -1] = 50  # in the last chunk
    np.save(tmp_path / "w.npy", values)
    (tensor,) = mxhw.json("encode", "w.npy", *options, "-o", "p.safetensors", "--memh", "images")["tensors"]
    assert metadata_in(tmp_path / "p.safetensors")["mxhw.format_version"] == "2"
    stored = stored_tensors(tmp_path / "p.safetensors")
    assert stored["w.mx_scales"][2] == bytes(tensor["scales"])
    assert stored["w.mx_elements"][2] == bit_string(tensor["elements"], 4).tobytes()
    assert (tmp_path / "images/w.scale.hex").read_text().split() == [f"{s:02x}" for s in tensor["scales"]]
    if options == NVFP4:
        g = np.float32(50) / np.float32(2688)
        assert tensor["global_scale"] == float(g) and stored["w.mx_global_scale"] == ("F32", [1], g.tobytes())
        assert (tmp_path / "images/w.global.hex").read_text() == f"{g.view(np.uint32):08x}\n"
    else:
        assert (tmp_path / "images/w.base.hex").read_text() == f"{tensor['base']:02x}\n"

    mxhw("decode", "p.safetensors", "-o", "d.npy")
    assert np.array_equal(np.load(tmp_path / "d.npy"), values_of(tensor))
    assert mxhw.json("encode", "p.safetensors", "--memh", "images")["tensors"] == [tensor]


def test_a_mantissa_is_repacked_in_fewer_bits(mxhw, tmp_path):
    values = np.float32([[6], [7], [0], [40], [np.nan]])
    np.save(tmp_path / "w.npy", values)
    options = ["--scale-mantissa", 2, "--scale-nan"]
    mxhw("encode", "w.npy", *options, "--base", 100, "-o", "p.safetensors")
    report = mxhw.json("encode", "p.safetensors", *options, "--scale-bits", "auto")
    assert (report["scale_bits"], report["scale_mantissa"]) == (4, 2)
    assert (report["tensors"][0]["base"], report["tensors"][0]["scales"]) == (127, [0, 1, 0, 11, 15])
    assert "--scale-mantissa 2" in mxhw.error("encode", "p.safetensors", "--format", "mxfp4")


def test_a_given_global_scale(mxhw, tmp_path):
    np.save(tmp_path / "w.npy", np.float32([[3], [1e4]]))
    (typed,) = mxhw.json("encode", "w.npy", *NVFP4, "--global-scale", 0.5)["tensors"]
    assert (typed["global_scale"], typed["scales"], typed["clamped_down"]) == (0.5, [0x38, 0x7E], 1)
    np.save(tmp_path / "sample.npy", np.float32([[1344]]))
    mxhw("analyze", "sample.npy", *NVFP4, "--write-bases", "b.json")
    bases = json.loads((tmp_path / "b.json").read_text())
    assert (bases["version"], bases["global_scales"]) == (2, {"sample": 0.5})
    assert mxhw.json("encode", "w.npy", "--bases", "b.json")["tensors"] == [typed]
    for change, cause in (
        ({"version": 1}, "cannot hold"),
        ({"version": 4}, "upgrade"),
        ({"global_scales": {"w": 0}}, "positive"),
    ):
        (tmp_path / "b.json").write_text(json.dumps(bases | change))
        assert cause in mxhw.error("encode", "w.npy", "--bases", "b.json")


def test_e5m3_scales_need_no_global_scale(mxhw, tmp_path):
    values = np.float32([[6 * 2**-17], [6 * 2**-14], [6], [0], [-6 * 114688]])
    np.save(tmp_path / "w.npy", values)
    (tensor,) = mxhw.json("encode", "w.npy", *NVFP4_E5M3, "-o", "p.safetensors")["tensors"]
    assert (tensor["global_scale"], tensor["scales"]) == (1, [0x01, 0x08, 0x78, 0x00, 0xFE])
    assert mxhw.json("encode", "p.safetensors")["tensors"] == [tensor]
    assert "--format nvfp4_e5m3" in mxhw.error("encode", "p.safetensors", *NVFP4)
    mxhw("decode", "p.safetensors", "-o", "d.npy")
    assert np.array_equal(np.load(tmp_path / "d.npy"), values)
    (given,) = mxhw.json("encode", "w.npy", *NVFP4_E5M3, "--global-scale", 0.5)["tensors"]
    assert (given["scales"], given["clamped_down"]) == ([0x02, 0x10, 0x80, 0x00, 0xFE], 1)
    for name in ("w.npy", "p.safetensors"):
        text = mxhw("analyze", name, *NVFP4_E5M3, "--errors", "--write-bases", "b.json").stdout
        assert "34 of the 34 octaves" in text and "coarser: 1; those clamped: 0" in " ".join(text.split())
        assert json.loads((tmp_path / "b.json").read_text())["global_scales"] == {"w": 1}


def test_bases_for_a_mantissa(mxhw, tmp_path):
    np.save(tmp_path / "w.npy", gaussian(20, 32))
    mxhw("analyze", "w.npy", *E4M4, "--scale-bits", 8, "--write-bases", "b.json")
    bases = json.loads((tmp_path / "b.json").read_text())
    assert (bases["version"], bases["config"]["scale-mantissa"]) == (2, "4")
    assert mxhw.json("encode", "w.npy", "--bases", "b.json") == mxhw.json(
        "encode", "w.npy", *E4M4, "--base", bases["bases"]["w"]
    )
    assert "hold for --scale-mantissa 4" in mxhw.error(
        "encode", "w.npy", "--bases", "b.json", "--scale-mantissa", 3
    )


@pytest.mark.parametrize(
    "options",
    [
        "--format nvfp4 --base 0",
        "--format nvfp4 --scale-bits 4",
        "--format nvfp4 --scale-bits auto",
        "--format nvfp4 --scale-mantissa 2",
        "--format mxfp4 --global-scale 2",
        "--scale-mantissa 7 --scale-bits auto",
        "--compressed-tensors out --format mxint8",
        "--compressed-tensors out --format nvfp4_e5m3",
        "--format nvfp4_e5m3 --base 0",
        "--compressed-tensors out --block-size 16",
        "--compressed-tensors out --scale-bits auto",
        "--compressed-tensors out --scale-mantissa 2",
    ],
)
def test_a_combination_that_means_nothing(mxhw, options):
    message = mxhw.error("encode", "-", *options.split(), input="1\n100\n")
    assert all(option in message for option in options.split()[::2])


@pytest.mark.parametrize("scale", ["0", "-1", "inf", "nan", "1e39", "1e-50", "1x", ""])
def test_a_bad_global_scale(mxhw, scale):
    assert "--global-scale" in mxhw.error("encode", "-", *NVFP4, "--global-scale", scale, input="1\n")


@pytest.mark.parametrize("command", ["encode -", "analyze -", "explain 1 2"])
@pytest.mark.parametrize(
    ("preset", "options"),
    [("mac_nvfp4_exact_stages4", NVFP4), ("quant_mxfp4_s8_m4_stages4", ("--scale-mantissa", 4))],
)
def test_a_preset_gives_its_encoding(mxhw, command, preset, options):
    plain, by_preset, typed = (
        mxhw.json(*command.split(), *more, input="1 2\n") for more in ((), ("--preset", preset), options)
    )
    assert plain != by_preset == typed


def test_a_presets_width_is_for_the_bases_of_an_analysis(mxhw, tmp_path):
    mxhw("analyze", "-", "--preset", "tile-mxfp4", input="1 2\n")
    mxhw("analyze", "-", "--preset", "tile-mxfp4", "--write-bases", "b.json", input="1 2\n")
    assert json.loads((tmp_path / "b.json").read_text())["config"]["scale-bits"] == "4"


def test_files_that_releases_wrote(mxhw, tmp_path, root):
    """Never regenerate these: release-1/README.md says how they were made."""
    release = root / "tests/data/release-1"
    source = release / "source.safetensors"
    mxhw("analyze", source, "--scale-bits", 3, "--write-bases", "bases.json")
    mxhw("encode", source, "--bases", release / "bases.json", "-o", "calibrated.safetensors")
    mxhw(
        "encode",
        source,
        "--format",
        "mxfp6_e2m3",
        "--scale-bits",
        "auto",
        "--scale-nan",
        "-o",
        "narrow.safetensors",
    )
    mxhw("decode", release / "narrow.safetensors", "-o", "decoded.safetensors")
    for name, options in {"nvfp4": NVFP4, "fraction": ("--scale-mantissa", 2)}.items():
        mxhw("analyze", source, *options, "--write-bases", f"{name}.json")
        mxhw("encode", source, "--bases", release / f"{name}.json", "-o", f"{name}.safetensors")
        mxhw("decode", release / f"{name}.safetensors", "-o", f"{name}-decoded.safetensors")
    assert len(list(tmp_path.iterdir())) == 10
    for path in tmp_path.iterdir():
        assert path.read_bytes() == (release / path.name).read_bytes(), path.name


MODEL = {
    "model.embed_tokens.weight": gaussian(8, 64),
    "model.layers.0.up_proj.weight": gaussian(6, 64),
    "model.layers.0.odd.weight": gaussian(2, 40),
    "model.layers.0.experts.up_proj": gaussian(2, 2, 32),
}


@pytest.mark.parametrize("name", ["mxfp4", "nvfp4"])
def test_compressed_tensors_folder(mxhw, tmp_path, name):
    write_model(tmp_path, MODEL, {"model_type": "llama", "limit": float("inf")})
    up = "model.layers.0.up_proj.weight"
    for _ in range(2):
        (tensor,) = mxhw.json("encode", ".", "--format", name, "--compressed-tensors", "out")["tensors"]
    stored = stored_tensors(tmp_path / "out/model.safetensors")
    assert stored.pop(f"{up}_packed") == ("U8", [6, 32], bit_string(tensor["elements"], 4).tobytes())
    scales = ("F8_E4M3", [6, 4]) if name == "nvfp4" else ("U8", [6, 2])
    assert stored.pop(f"{up}_scale") == (*scales, bytes(tensor["scales"]))
    if name == "nvfp4":
        assert stored.pop(f"{up}_global_scale") == (
            "F32",
            [1],
            np.float32(1 / tensor["global_scale"]).tobytes(),
        )
    assert {key: value[2] for key, value in stored.items()} == {
        key: MODEL[key].tobytes() for key in MODEL if key != up
    }

    config = json.loads((tmp_path / "out/config.json").read_text())
    assert (
        config["limit"] == float("inf")
        and config["quantization_config"]["format"] == f"{name}-pack-quantized"
    )
    names = [name for name in config["quantization_config"]["ignore"] if not name.startswith("re:")]
    assert names == ["lm_head", "model.embed_tokens", "model.layers.0.experts", "model.layers.0.odd"]


def test_nvfp4_changes_layout_and_keeps_its_divisor(mxhw, tmp_path):
    blocks, divisor = Blocks((4, 64), nvfp4=True), np.float32([1234.567])
    parts = {"packed": blocks.packed, "scale": Typed("F8_E4M3", blocks.scales), "global_scale": divisor}
    write_model(tmp_path, {f"x.weight_{name}": part for name, part in parts.items()})
    mxhw("encode", ".", "-o", "p.safetensors")
    mxhw("encode", "p.safetensors", "--compressed-tensors", "out")
    assert stored_tensors(tmp_path / "out/model.safetensors") == stored_tensors(
        tmp_path / "model.safetensors"
    )
    mxhw("decode", "out", "-o", "d.safetensors")
    assert np.array_equal(
        floats_in(tmp_path / "d.safetensors", "x.weight"), np.float32(blocks.values / divisor)
    )
    assert "keeps its global scale" in mxhw.error("encode", "out", *NVFP4, "--global-scale", 2)


def test_compressed_tensors_replaces_only_its_own(mxhw, tmp_path):
    for folder in ("model", "other"):
        (tmp_path / folder).mkdir()
        write_model(tmp_path / folder, MODEL, {"model_type": "llama"})
    mxhw("encode", "model", "--compressed-tensors", "edited")
    mxhw("encode", "model", "--compressed-tensors", "ours")
    (tmp_path / "edited/config.json").write_text("{}")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    for source, folder in (("model", "model"), ("model", "other"), ("model", "edited"), ("ours", "ours")):
        assert f"{folder}/" in mxhw.error("encode", source, "--compressed-tensors", folder)
    assert "Linear layers" in mxhw.error("encode", "model", "--axis", 0, "--compressed-tensors", "new")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
