"""The packed file, decoding, repacking, calibrated bases and $readmemh images."""

import filecmp
import json
import subprocess

import numpy as np
import pytest
from data_files import E2M1, Mxfp4, bit_string, gaussian, safetensors_bytes, same_bits, split_safetensors
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

FORMAT_BITS = {"mxfp4": 4, "mxfp6_e2m3": 6, "mxfp6_e3m2": 6, "mxfp8_e4m3": 8, "mxfp8_e5m2": 8, "mxint8": 8}
FORMAT_BITS |= {"mxint4": 4, "mxint6": 6}


def spread(rows, columns=64):
    """Each row is twice the one before, so that the span is the number of rows."""
    return np.clip(gaussian(1, columns) * 9, -3, 3) * np.exp2(np.arange(rows, dtype=np.float32))[:, None]


def metadata_of(path):
    with safe_open(path, "numpy") as file:
        return file.metadata()


@pytest.mark.parametrize("format_name", FORMAT_BITS)
@pytest.mark.parametrize(("block_size", "bits"), [(32, 4), (7, 3), (1, 5), (256, 8)])
def test_layout(mxhw, tmp_path, format_name, block_size, bits):
    np.save(tmp_path / "w.npy", gaussian(1501, 45))
    options = ["--format", format_name, "--block-size", block_size, "--scale-bits", bits]
    reported = mxhw.json("encode", "w.npy", *options, "-o", "p.safetensors")["tensors"][0]
    stored = load_file(tmp_path / "p.safetensors")
    assert same_bits(stored["w.mx_elements"], bit_string(reported["elements"], FORMAT_BITS[format_name]))
    assert same_bits(stored["w.mx_scales"], bit_string(reported["scales"], bits))
    metadata = metadata_of(tmp_path / "p.safetensors")
    assert metadata["mxhw.format_version"] == "1"
    assert json.loads(metadata["mxhw.config"])["format"] == format_name
    entry = {"shape": [1501, 45], "axis": 1, "base": reported["base"]}
    assert json.loads(metadata["mxhw.tensors"]) == {"w": entry}
    again = mxhw.json("encode", "p.safetensors", *options)["tensors"][0]
    assert again["elements"] == reported["elements"]


def test_a_block_takes_132_bits(mxhw, tmp_path):
    np.save(tmp_path / "w.npy", gaussian(1000, 32))
    mxhw("encode", "w.npy", "--scale-bits", 4, "-o", "p.safetensors")
    assert len(split_safetensors((tmp_path / "p.safetensors").read_bytes())[1]) * 8 == 1000 * 132


def test_version_1_sample_opens_for_ever(mxhw, tmp_path, root):
    """Never regenerate the sample. It is the worked example of docs/reference/packed-file.md."""
    mxhw("decode", root / "tests/data/packed-v1.safetensors", "-o", "d.safetensors")
    decoded = load_file(tmp_path / "d.safetensors")
    assert decoded["w"].tolist() == [[0.5, 6, -1, 16], [0, 0, 0, -0.75]]
    assert decoded["c_attn"].tolist() == [[0.5, 0], [6, 0], [-1, 0], [16, -0.75]]
    assert same_bits(decoded["bias"], np.array([1, 2], np.float16))
    assert metadata_of(tmp_path / "d.safetensors") == {"format": "pt"}


@pytest.mark.parametrize(
    ("key", "old", "new", "message"),
    [
        ("mxhw.format_version", "1", "4", "format version '4', and this mxhw reads versions 1 to 3"),
        ("mxhw.config", "mxfp4", "mxfp5", "mxfp5"),
        ("mxhw.config", '"block-size":"3"', '"block-size":"0"', "--block-size"),
        ("mxhw.tensors", "[2,4]", "[2,400]", "call for a tensor 'w.mx_elements'"),
        ("mxhw.tensors", '"axis":1', '"axis":2', "'axis' must be a whole number from 0 to 1"),
        ("mxhw.tensors", '"base":124', '"base":248', "'base' must be a whole number from 0 to 247"),
        ("mxhw.tensors", "}}", "}", "not valid JSON"),
    ],
)
def test_bad_metadata(mxhw, tmp_path, root, key, old, new, message):
    header, data = split_safetensors((root / "tests/data/packed-v1.safetensors").read_bytes())
    header["__metadata__"][key] = header["__metadata__"][key].replace(old, new)
    (tmp_path / "p.safetensors").write_bytes(safetensors_bytes(header, data))
    assert message in mxhw.error("decode", "p.safetensors", "-o", "d.safetensors")


def test_checkpoint_round_trip(mxhw, tmp_path):
    source = {
        "h.0.mlp.c_proj.weight": spread(9, 40).T.copy(),
        "wte.weight": gaussian(5, 3).astype(np.float16),
        "mask": np.array([True, False, True]),
        "step": np.array(7),
        "none": np.zeros((0, 4), np.float32),
    }
    save_file(source, tmp_path / "m.safetensors", {"format": "pt"})
    assert mxhw.json("encode", "m.safetensors", "--scale-bits", "auto")["scale_bits"] == 4
    for bits in ("auto", "8"):
        mxhw("encode", "m.safetensors", "--scale-bits", bits, "-o", "p.safetensors")
        mxhw("decode", "p.safetensors", "-o", f"{bits}.safetensors")
    assert (tmp_path / "auto.safetensors").read_bytes() == (tmp_path / "8.safetensors").read_bytes()
    source["h.0.mlp.c_proj.weight"] = Mxfp4(source["h.0.mlp.c_proj.weight"], axis=0).decoded
    decoded = load_file(tmp_path / "auto.safetensors")
    assert decoded.keys() == source.keys() and all(same_bits(decoded[name], source[name]) for name in source)
    assert metadata_of(tmp_path / "auto.safetensors") == {"format": "pt"}


def test_decode_to_bf16_rounds_subnormals(mxhw, tmp_path):
    np.save(tmp_path / "w.npy", np.float32([[3 * 2.0**-134, 2.0**-134, -0.0], [1.5, -2, 0], [np.nan, 0, 0]]))
    mxhw("encode", "w.npy", "--format", "mxfp8", "-o", "p.safetensors")
    mxhw("decode", "p.safetensors", "-o", "d.safetensors", "--out-type", "bf16")
    header, data = split_safetensors((tmp_path / "d.safetensors").read_bytes())
    assert header["w"]["dtype"] == "BF16"
    assert np.frombuffer(data, np.uint16).tolist() == [2, 0, 0x8000, 0x3FC0, 0xC000, 0] + [0x7FC0] * 3


def test_truncation_and_a_typed_base(mxhw, tmp_path):
    np.save(tmp_path / "w.npy", spread(9))
    assert "Truncated blocks: 10 (10 clamped up" in mxhw("encode", "w.npy", "--scale-bits", 2).stdout
    expected = Mxfp4(spread(9), bits=2, base=128)
    assert (expected.clamped_up, expected.clamped_down) == (4, 6)
    expected.check(mxhw.json("encode", "w.npy", "--scale-bits", 2, "--base", 128)["tensors"][0])
    assert mxhw.json("encode", "w.npy", "--scale-bits", 2, "--anchor", "bottom")["tensors"][0]["base"] == 126


def test_calibrated_bases(mxhw, tmp_path):
    config = {"format": "mxfp4", "block-size": "16", "scale-bits": "2", "scale-nan": "false"}
    config |= {"scale-rule": "floor", "rounding": "ties-even", "overflow": "saturate", "anchor": "top"}
    (tmp_path / "b.json").write_text(json.dumps({"version": 1, "config": config, "bases": {"x": 128}}))
    expected = Mxfp4(spread(9), block_size=16, bits=2, base=128)
    np.save(tmp_path / "other.npy", spread(9))
    expected.check(mxhw.json("encode", "other.npy", "--bases", "b.json")["tensors"][0])

    save_file({"x": spread(9), "y": spread(2)}, tmp_path / "a.safetensors")
    arguments = ["encode", "a.safetensors", "--bases", "b.json"]
    expected.check(mxhw.json(*arguments, "--exclude", "y")["tensors"][0])
    assert "tensor 'y': --bases gives it no base" in mxhw.error(*arguments)
    assert "hold for --scale-bits 2, not 3" in mxhw.error(*arguments, "--scale-bits", 3)


def test_a_block_that_is_not_finite(mxhw, tmp_path):
    values = gaussian(3000, 64)
    values[2000, 40] = values[2999, 0] = np.inf
    np.save(tmp_path / "w.npy", values)
    message = mxhw.error(
        "encode", "w.npy", "--scale-bits", 4, "--json", "-o", "p.safetensors", "--memh", "a/b"
    )
    assert "block 4001 (row 2000, from column 32)" in message and "--scale-nan" in message
    assert [path.name for path in tmp_path.iterdir()] == ["w.npy"]
    assert mxhw.json("encode", "w.npy", "--scale-bits", 4, "--scale-nan")["tensors"][0]["scales"][4001] == 15


@pytest.mark.parametrize(
    ("elements_name", "scales_name", "name", "shape"),
    [
        ("mlp.up_proj_blocks", "mlp.up_proj_scales", "mlp.up_proj", (2, 5, 3, 16)),
        ("mlp.mlp1_weight.blocks", "mlp.mlp1_weight.scales", "mlp.mlp1_weight", (2, 5, 3, 16)),
        ("up.weight_packed", "up.weight_scale", "up.weight", (2, 5, 48)),
    ],
)
def test_repacking_an_mxfp4_checkpoint(mxhw, tmp_path, elements_name, scales_name, name, shape):
    codes = np.random.default_rng(5).integers(0, 16, (30, 32), np.uint8)
    scales = (120 + np.arange(30) % 7).astype(np.uint8)
    codes[1] &= 3  # quantising this block again would change its scale
    codes[2], scales[2] = codes[2] & 8, 3  # a zero block's scale does not count
    source = {
        elements_name: bit_string(codes, 4).reshape(shape),
        scales_name: scales.reshape(2, 5, 3),
        "attn.weight": gaussian(4, 32),
    }
    save_file(source, tmp_path / "m.safetensors")
    report = mxhw.json("encode", "m.safetensors", "--scale-bits", "auto", "-o", "p.safetensors")
    assert report["scale_bits"] == 3 and report["tensors"][0]["elements"] == codes.ravel().tolist()

    values = (E2M1[codes] * np.exp2(scales - 127.0)[:, None]).astype(np.float32).reshape(2, 5, 96)
    for packed in ("m.safetensors", "p.safetensors"):
        mxhw("decode", packed, "-o", "d.safetensors")
        decoded = load_file(tmp_path / "d.safetensors")
        assert same_bits(decoded[name], values) and same_bits(decoded["attn.weight"], source["attn.weight"])

    assert f"tensor '{name}': has b_min 3" in mxhw.error("encode", "m.safetensors", "--scale-bits", 2)
    assert "is MX already" in mxhw.error("encode", "m.safetensors", "--block-size", 16)
    mxhw("encode", "m.safetensors", "--include", "attn", "-o", "p.safetensors")
    mxhw("decode", "p.safetensors", "-o", "d.safetensors")
    assert same_bits(load_file(tmp_path / "d.safetensors")[elements_name], source[elements_name])


@pytest.mark.integration
def test_images_drive_the_generated_dequantiser(mxhw, tmp_path):
    np.save(tmp_path / "w.npy", spread(6, 14))
    options = ["--block-size", 7, "--scale-bits", 5]
    mxhw("encode", "w.npy", *options, "--memh", "images")
    mxhw("gen", "dequant", *options, "--stages", 0, "--name", "dq", "-o", "dq")
    (tmp_path / "bench.v").write_text("""
        module bench;
          reg [27:0] elems [0:11]; reg [4:0] scale [0:11]; reg [7:0] base [0:0];
          wire [223:0] out; integer i;
          dq unit (.in_elems(elems[i]), .in_scale(scale[i]), .base(base[0]), .out_data(out));
          initial begin
            $readmemh("images/w.elems.hex", elems);
            $readmemh("images/w.scale.hex", scale);
            $readmemh("images/w.base.hex", base);
            for (i = 0; i < 12; i = i + 1) #1 $display("%h", out);
          end
        endmodule""")
    subprocess.run(["iverilog", "-o", "bench", "bench.v", *tmp_path.glob("dq/*.v")], cwd=tmp_path, check=True)
    lines = subprocess.check_output(["vvp", "bench"], cwd=tmp_path, text=True).split()
    expected = Mxfp4(spread(6, 14), block_size=7).decoded
    assert b"".join(bytes.fromhex(line)[::-1] for line in lines) == expected.tobytes()


def test_names_stay_text(mxhw, tmp_path):
    name = '../up "x"\n\x1b[2J\u00e9'
    save_file({name: gaussian(1, 32)}, tmp_path / "m.safetensors")
    assert "\x1b" not in mxhw("encode", "m.safetensors", "--memh", "images", "-o", "p.safetensors").stdout
    assert (tmp_path / "images/%2E.%2Fup%20%22x%22%0A%1B%5B2J%C3%A9.elems.hex").exists()
    assert mxhw.json("encode", "p.safetensors")["tensors"][0]["name"] == name


def test_a_name_that_the_packed_file_needs(mxhw, tmp_path):
    save_file({"w": gaussian(1, 32), "w.mx_scales": gaussian(1)}, tmp_path / "m.safetensors")
    assert "'w.mx_scales' is needed twice" in mxhw.error("encode", "m.safetensors", "-o", "p.safetensors")


def test_tiles_of_a_large_transposed_tensor(mxhw, tmp_path):
    """Over 2^25 values, in long rows that run across the file, are read and written tile by tile."""
    values = np.tile(gaussian(211, 1031).astype(np.float16), (157, 1))
    options = ["--scale-bits", 3, "--block-size", 31]
    for name, order in (("across", "F"), ("along", "C")):
        (tmp_path / name).mkdir()
        np.save(tmp_path / name / "w.npy", np.asarray(values.T, order=order))
        mxhw("encode", f"{name}/w.npy", *options, "-o", f"{name}.safetensors")
    assert filecmp.cmp(tmp_path / "across.safetensors", tmp_path / "along.safetensors", shallow=False)
    across, along = (mxhw.json("analyze", f"{name}/w.npy")["results"] for name in ("across", "along"))
    assert across == along

    values[30_000, 1027] = np.nan
    np.save(tmp_path / "w.npy", values.T)
    assert "(row 1027, from column 29977)" in mxhw.error("encode", "w.npy", *options)

    mxhw("encode", "along/w.npy", "--axis", 0, "-o", "p.safetensors")
    mxhw("decode", "p.safetensors", "-o", "w.npy")
    assert np.array_equal(
        np.load(tmp_path / "w.npy"), np.tile(Mxfp4(values[:211].T, axis=0).decoded, (1, 157))
    )
