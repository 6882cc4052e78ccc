"""`mxhw analyze` for scales with a mantissa, NVFP4 and lists of formats, against NumPy."""

import csv
import json
import shlex

import numpy as np
import pytest
from data_files import E2M1, Mxfp4, blocks_of, gaussian
from safetensors.numpy import save_file

SPLITS = [(bits, fraction) for bits in range(1, 9) for fraction in range(bits)]


def to_e2m1(scaled):
    """Rounds to nearest even: the step is a half below 2, and doubles with each octave."""
    step = np.exp2(np.clip(np.frexp(scaled)[1] - 2, -1, 1))
    return np.clip(np.rint(scaled / step) * step, -E2M1[7], E2M1[7])


class Encoded:
    """Blocks under the given scales. A quotient in FP64 is near enough for each tie to fall as it should."""

    def __init__(self, blocks, scales, truncated):
        decoded = (to_e2m1(blocks / scales[:, None]) * scales[:, None]).astype(np.float32)
        self.signal, self.noise = (blocks**2).sum(), ((decoded - blocks) ** 2).sum()
        self.max_error = np.abs(decoded - blocks).max()
        self.truncated = int(truncated.sum())


def mantissa_scales(blocks, fraction):
    exact = np.abs(blocks).max(axis=1) / 6
    step = np.exp2(np.frexp(exact)[1] - 1.0 - fraction)
    return np.rint(exact / step) * step


def with_split(values, bits, fraction):
    blocks = blocks_of(values)
    if fraction == 0:
        mx = Mxfp4(values, bits=bits)
        return Encoded(blocks, np.exp2(mx.scales + mx.base - 127.0), np.int64(mx.clamped_up))
    scales = mantissa_scales(blocks, fraction)
    least = np.exp2(np.frexp(scales.max())[1] - 2.0 ** (bits - fraction))
    return Encoded(blocks, np.maximum(scales, least), scales < least)


def nvfp4_scales(values, block_size=16):
    g = float(np.abs(values).max() / np.float32(2688))
    exact = np.abs(blocks_of(values, -1, block_size)).max(axis=1) / (6 * g)
    step = np.exp2(np.maximum(np.frexp(exact)[1] - 4.0, -9))
    return np.rint(exact / step) * step, g


def with_nvfp4(values, block_size=16):
    scales, g = nvfp4_scales(values, block_size)
    return Encoded(blocks_of(values, -1, block_size), np.clip(scales, 2.0**-9, 448) * g, scales == 0)


def sqnr_db(parts):
    return 10 * np.log10(sum(part.signal for part in parts) / sum(part.noise for part in parts))


def rows_at(*amax):
    return np.repeat(np.float32(amax)[:, None], 32, axis=1)


@pytest.fixture
def weights(tmp_path):
    """The second tensor is read in several slices, and its rows cover more than NVFP4's range."""
    sizes = np.exp2(np.linspace(-20, 0, 60, dtype=np.float32))[:, None]
    tensors = {"a.weight": gaussian(20, 100), "b.weight": gaussian(60, 1040, seed=2) * sizes}
    save_file(tensors, tmp_path / "model.safetensors")
    return tensors


def test_the_error_of_each_split_and_of_nvfp4(mxhw, weights, tmp_path):
    result = mxhw.json("analyze", "model.safetensors", "--errors", "--csv", "x.csv")["results"][0]
    rows = list(csv.DictReader((tmp_path / "x.csv").read_text().splitlines()))
    expected = {
        f"E{bits - fraction}M{fraction}": (
            4 + bits / 32,
            [with_split(w, bits, fraction) for w in weights.values()],
        )
        for bits, fraction in SPLITS
    } | {"NVFP4": (4.5, [with_nvfp4(values) for values in weights.values()])}
    assert [split["scale"] for split in result["splits"]] == list(expected)
    for split, (name, (bits, parts)) in zip(result["splits"], expected.items(), strict=True):
        assert split["bits_per_value"] == bits
        assert split["truncated"] == sum(part.truncated for part in parts), name
        assert split["sqnr_db"] == pytest.approx(sqnr_db(parts), rel=1e-9), name
        assert split["max_error"] == max(part.max_error for part in parts)
        losses = [
            sqnr_db([e8m0]) - sqnr_db([part]) for e8m0, part in zip(expected["E8M0"][1], parts, strict=True)
        ]
        assert split["worst_loss_db"] == pytest.approx(max(losses), abs=1e-9)
        for tensor, row, part in zip(result["tensors"], rows, parts, strict=True):
            assert tensor["sqnr_db"][name] == pytest.approx(sqnr_db([part]))
            assert float(row[f"sqnr_db_{name}"]) == pytest.approx(sqnr_db([part]))
            assert (float(row[f"bits_per_value_{name}"]), int(row[f"truncated_{name}"])) == (
                bits,
                part.truncated,
            )


def test_every_block_size_has_its_totals_and_the_main_one_its_tensors_splits(mxhw, weights, tmp_path):
    source = ["analyze", "model.safetensors", "--errors", "--block-size"]
    other, main = mxhw.json(*source, "8,32", "--csv", "x.csv")["results"]
    assert other["splits"] == mxhw.json(*source, 8)["results"][0]["splits"]
    assert ["sqnr_db" in result["tensors"][0] for result in (other, main)] == [False, True]
    rows = csv.DictReader((tmp_path / "x.csv").read_text().splitlines())
    assert [row["bits_per_value_E4M4"] for row in rows] == ["", "", "4.25", "4.25"]


def test_the_best_split_truncates_nothing(mxhw, weights, tmp_path):
    text = mxhw("analyze", "model.safetensors", "--errors", "--html", "x.html").stdout
    best = sqnr_db([with_split(values, 8, 3) for values in weights.values()])
    sentence = f"is E5M3 (--scale-mantissa 3), with an SQNR of {best:.2f} dB"
    assert sentence in text
    assert sentence in (tmp_path / "x.html").read_text()
    rows = {line.split()[0]: line.split() for line in text.splitlines() if line}
    assert (rows["E5M3"][1:4], rows["E5M3"][-4:]) == (["32", "4.250", "0"], ["best", "of", "8", "bits"])
    assert rows["NVFP4"][1:3] == ["16", "4.500"]


@pytest.mark.parametrize("fraction", [2, 3, 4])
def test_b_min_counts_the_fraction_and_may_pass_8(mxhw, weights, fraction):
    options = ["model.safetensors", "--scale-mantissa", fraction]
    result = mxhw.json("analyze", *options, "--errors")["results"][0]
    for tensor, values in zip(result["tensors"], weights.values(), strict=True):
        codes = np.frexp(mantissa_scales(blocks_of(values), fraction))[1] - 1 + 127
        assert tensor["histogram"] == np.bincount(codes - codes.min()).tolist()
        assert (tensor["lo"], tensor["b_min"]) == (codes.min(), int(np.ptp(codes)).bit_length() + fraction)
    assert result["b_min"] == 5 + fraction
    assert [width["scale_bits"] for width in result["widths"]] == list(range(fraction + 1, 9))
    for width in result["widths"]:
        parts = [with_split(values, width["scale_bits"], fraction) for values in weights.values()]
        assert width["truncated"] == sum(part.truncated for part in parts)
        assert width["sqnr_db"] == pytest.approx(sqnr_db(parts))
    assert ("a scale has at most 8: E4M4 truncates" in mxhw("analyze", *options).stdout) == (fraction == 4)


@pytest.mark.parametrize("block_size", [None, 32])
def test_nvfp4(mxhw, weights, block_size):
    options = ["--block-size", block_size] if block_size else []
    result = mxhw.json("analyze", "model.safetensors", "--format", "nvfp4", "--errors", *options)["results"][
        0
    ]
    size = block_size or 16
    assert (result["block_size"], result["b_min"]) == (size, 8)
    assert result["bytes"] == result["blocks"] * (size // 2 + 1) + 2 * 4
    for tensor, values in zip(result["tensors"], weights.values(), strict=True):
        scales, g = nvfp4_scales(values, size)
        codes = np.frexp(np.maximum(scales, 2.0**-9))[1] - 1 + 127
        assert (tensor["global_scale"], tensor["lo"], tensor["hi"]) == (g, codes.min(), 127 + 8)
        assert (tensor["clamped"], tensor["subnormal_scales"]) == (
            (scales == 0).sum(),
            (scales < 2**-6).sum(),
        )
        assert tensor["widths"][0]["sqnr_db"] == pytest.approx(sqnr_db([with_nvfp4(values, size)]))
    assert result["tensors"][1]["clamped"] > 0


def test_a_finite_value_beside_a_nan_sets_g(mxhw, tmp_path):
    values = rows_at(1, 2688 * 4)
    values[1, ::16] = np.nan
    np.save(tmp_path / "x.npy", values)
    report = mxhw.json("analyze", "x.npy", "--format", "nvfp4", "--errors")
    assert [report["results"][0]["tensors"][0][key] for key in ("global_scale", "non_finite_blocks")] == [
        4,
        2,
    ]
    assert report["caveats"] == ["Left out for holding a NaN or an infinity: 2 blocks."]


def test_a_list_gives_each_formats_own_report(mxhw, weights, tmp_path):
    source = ["analyze", "model.safetensors", "--errors"]
    listed = ["--format", "mxfp4,nvfp4,mxfp8", "--scale-mantissa", 2]
    reports = mxhw.json(*source, *listed, "--csv", "x.csv", "--html", "x.html")["formats"]
    assert reports == [
        mxhw.json(*source, "--format", "mxfp4", "--scale-mantissa", 2),
        mxhw.json(*source, "--format", "nvfp4"),
        mxhw.json(*source, "--format", "mxfp8", "--scale-mantissa", 2),
    ]
    rows = list(csv.DictReader((tmp_path / "x.csv").read_text().splitlines()))
    assert [(row["format"], row["block_size"]) for row in rows[::2]] == [
        ("mxfp4", "32"),
        ("nvfp4", "16"),
        ("mxfp8_e4m3", "32"),
    ]
    assert all(None not in row and None not in row.values() for row in rows)
    table = [line.split()[1:6] for line in mxhw(*source, *listed).stdout.splitlines()[-3:]]
    assert table[:2] == [["mxfp4", "32", "7", "E5M2", "4.219"], ["nvfp4", "16", "8", "E4M3", "4.500"]]
    assert mxhw.json(*source, "--format", "nvfp4", "--format", "mxint8")["format"] == "mxint8"


@pytest.mark.parametrize(
    ("options", "design"),
    [
        ("--scale-mantissa 2", {"scale_bits": 7, "scale_bits_b": 7, "scale_mantissa_b": 2}),
        (
            "--scale-mantissa 4 --scale-mantissa-b 0",
            {"scale_bits": 8, "scale_mantissa": 4, "scale_bits_b": 5},
        ),
        ("--format nvfp4", {"block_size": 16, "format_b": "nvfp4"}),
        ("--format-b nvfp4 --scale-mantissa 1", {"block_size": 16, "scale_bits": 6, "scale_mantissa_b": 0}),
        ("--format nvfp4 --format-b mxfp8", {"block_size": 16, "scale_bits": 8, "scale_bits_b": 5}),
        ("--block-size 1 --format nvfp4", {"max_blocks": 2048, "block_size": 1}),
    ],
)
def test_the_suggested_tile_is_exact_and_generates(mxhw, weights, options, design):
    gen = mxhw.json("analyze", "model.safetensors", "--include", "b.*", *options.split())["commands"][0]
    configuration = mxhw.json(*shlex.split(gen)[1:])["configuration"]
    assert configuration | design | {"acc": "exact"} == configuration


def test_wide_scales_get_no_exact_accumulator(mxhw, tmp_path):
    np.save(tmp_path / "x.npy", rows_at(1, 2.0**-70))
    text = mxhw("analyze", "x.npy").stdout
    assert "saves storage but no area" in text
    assert "--acc" not in text


@pytest.mark.parametrize(
    ("options", "calibrated", "clamped"),
    [
        ("--scale-mantissa 4", {"bases": {"fc": 124}}, (1, 1)),
        ("--scale-mantissa 4 --scale-bits 8", {"bases": {"fc": 118}}, (1, 0)),
        ("--format nvfp4", {"global_scales": {"fc": float(np.float32(6 / 2688))}}, (2, 2)),
    ],
)
def test_calibration_applies_to_other_data(mxhw, tmp_path, options, calibrated, clamped):
    for name, rows in {"sample": rows_at(0.75, 6), "other": rows_at(1e-6, 0.75, 6, 13)}.items():
        save_file({"fc": rows}, tmp_path / f"{name}.safetensors", metadata={"content": "activations"})
    mxhw("analyze", "sample.safetensors", "--write-bases", "bases.json", *options.split())
    written = json.loads((tmp_path / "bases.json").read_text())
    assert written | calibrated == written
    tensor = mxhw.json("encode", "other.safetensors", "--bases", "bases.json")["tensors"][0]
    assert (tensor["clamped_up"], tensor["clamped_down"]) == clamped


@pytest.mark.parametrize("options", [["--scale-mantissa", 3], ["--format", "nvfp4"]])
def test_a_packed_file_is_analysed_by_its_stored_scales(mxhw, tmp_path, options):
    np.save(tmp_path / "x.npy", gaussian(8, 64) * rows_at(*np.exp2(range(8)))[:, :1])
    mxhw("encode", "x.npy", *options, "-o", "packed.safetensors")
    source = mxhw.json("analyze", "x.npy", *options)
    packed = mxhw.json("analyze", "packed.safetensors", "--errors")
    assert packed["commands"] == source["commands"]
    before, after = (report["results"][0]["tensors"][0] for report in (source, packed))
    assert (before["stored_scales"], after["stored_scales"]) == (False, True)
    assert all(before.get(key) == after.get(key) for key in ("lo", "histogram", "b_min", "global_scale"))
    assert after["widths"][-1]["max_error"] == 0


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("--format nvfp4 --scale-mantissa 2", ["nvfp4", "--scale-mantissa"]),
        ("--format nvfp4 --scale-rule ceil", ["nvfp4", "--scale-rule"]),
        ("--format nvfp4 --write-bases b.json --scale-bits 4", ["nvfp4", "--scale-bits"]),
        ("--scale-mantissa 4 --write-bases b.json --scale-bits 4", ["--scale-mantissa", "--scale-bits"]),
        ("--format mxfp4,nvfp4 --write-bases b.json", ["--format", "--write-bases"]),
        ("--format mxfp4,fp5", ["--format", "fp5"]),
        ("--format ,", ["--format"]),
    ],
)
def test_a_combination_that_means_nothing_is_named(mxhw, weights, tmp_path, options, names):
    message = mxhw.error("analyze", "model.safetensors", *options.split())
    assert all(name in message for name in names)
    assert not (tmp_path / "b.json").exists()
