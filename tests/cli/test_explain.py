"""`mxhw explain`, against values worked out from the formats' definitions."""

import pytest


def test_the_scale_and_size_of_a_block_with_amax_2_90(mxhw):
    fp4, fp8 = mxhw.json("explain", "2.90", "-1.3", "0.62", "--format", "mxfp4,mxfp8")["formats"]
    assert (fp4["scale"], fp4["code"], fp4["bits"]) == (0.5, 126, "01111110")
    assert (fp4["block_bits"], fp8["block_bits"], fp4["bits_per_value"]) == (136, 264, 4.25)
    assert [(v["bits"], v["decoded"]) for v in fp4["values"]] == [("0111", 3), ("1101", -1.5), ("0010", 0.5)]
    assert [value["decoded"] for value in fp8["values"]] == [3, -1.25, 0.625]
    assert fp4["max_error"] == pytest.approx(0.2)
    assert fp4["rms_error"] == pytest.approx(((0.1**2 + 0.2**2 + 0.12**2) / 3) ** 0.5)

    text = mxhw("explain", "2.90", "--format", "mxfp4,mxfp8").stdout
    assert all(
        part in text for part in ("amax = 2.9", "2^-1 = 0.5", "01111110", "136 =", "264 =", "████████")
    )


def test_values_that_saturate_or_become_zero_are_marked(mxhw):
    values = ["7", "-.1", "0", "6"]
    marks = [
        (v["saturated"], v["became_zero"]) for v in mxhw.json("explain", *values)["formats"][0]["values"]
    ]
    assert marks == [(True, False), (False, True), (False, False), (False, False)]
    rows = {line.split()[0]: line for line in mxhw("explain", *values).stdout.splitlines() if line}
    assert rows["7"].endswith("saturated")
    assert rows["-0.1"].endswith("became zero")


def test_values_may_be_pasted_with_commas(mxhw):
    assert mxhw("explain", "1.5, -2,", "+3").stdout == mxhw("explain", "1.5", "-2", "3").stdout


def test_a_narrow_scale_shows_its_clamping(mxhw):
    arguments = ["explain", "2.9", "--scale-bits", 4, "--base", 128]
    block = mxhw.json(*arguments)["formats"][0]
    assert (block["code"], block["bits"], block["scale"], block["block_bits"]) == (126, "0000", 2, 132)
    assert "clamped up" in mxhw(*arguments).stdout


@pytest.mark.parametrize(
    ("options", "bits", "scale", "clamped"),
    [
        ([], "00001111", 31 / 64, False),  # 2.9 / 6 is 30.9 / 64
        (["--base", 120], "01011111", 31 / 64, False),
        (["--scale-mantissa", 2, "--scale-bits", 6, "--base", 120], "011000", 0.5, False),  # up an octave
        (["--scale-mantissa", 6, "--scale-rule", "ceil"], "00111100", 124 / 256, False),
        (["--base", 126], "00000000", 0.5, True),
        (["--base", 100], "11111111", 31 / 2**16, True),
    ],
)
def test_a_scale_with_a_mantissa(mxhw, options, bits, scale, clamped):
    arguments = ["explain", 2.9, "--scale-mantissa", 4, *options]
    block = mxhw.json(*arguments)["formats"][0]
    assert (block["bits"], block["scale"], block["clamped"]) == (bits, scale, clamped)
    assert block["values"][0]["decoded"] == 6 * scale
    assert ("clamped" in mxhw(*arguments).stdout) == clamped


@pytest.mark.parametrize(
    ("values", "g", "byte", "decoded"),
    [
        ([6.375], 1, 0x38, [6]),
        ([7.125], 1, 0x3A, [7.5]),
        ([6.3, 5.1], 1, 0x38, [6, 6]),
        ([3 * 2**-10], 1, 0x01, [3 * 2**-10]),
        ([0], 1, 0x00, [0]),
        ([3, -1], 0.25, 0x40, [3, -1]),
        ([5376, 448], None, 0x7E, [5376, 448]),
        (["nan"], None, 0x7F, [None]),
    ],
)
def test_nvfp4(mxhw, values, g, byte, decoded):
    block = mxhw.json("explain", *values, "--format", "nvfp4", *(["--global-scale", g] if g else []))[
        "formats"
    ][0]
    assert (int(block["bits"], 2), [value["decoded"] for value in block["values"]]) == (byte, decoded)
    assert block["global_scale"] == (g or (2 if byte == 0x7E else 1))


def test_each_of_nvfp4s_scales_has_its_own_step(mxhw):
    text = mxhw("explain", 6, "--format", "nvfp4,nvfp4_e5m3").stdout
    parts = ("E4M3 from 2^-9 to 448", "0 1111 110", "E5M3 from 2^-17 to 114688", "01111 000")
    assert all(part in text for part in parts)


def test_nvfp4_beside_a_mantissa(mxhw):
    arguments = ["explain", 2.9, "--format", "mxfp4,nvfp4", "--scale-mantissa", 4, "--global-scale", 1]
    shown = [
        (f["scale_format"], f["block_size"], f["bits_per_value"]) for f in mxhw.json(*arguments)["formats"]
    ]
    assert shown == [("E4M4", 32, 4.25), ("E4M3", 16, 4.5)]
    text = mxhw(*arguments).stdout
    assert all(part in text for part in ("(16 in nvfp4)", "2^-2 x (1 + 15/16)", "0000 1111", "0 0101 111"))


def test_zero_and_nan_blocks(mxhw):
    assert mxhw.json("explain", "0")["formats"][0]["code"] == 0
    block = mxhw.json("explain", "1", "-inf")["formats"][0]
    assert (block["code"], block["values"][0]["decoded"], block["max_error"]) == (255, None, None)
    assert "its scale is NaN" in mxhw("explain", "1", "nan").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["1", "two"], "'two'"),
        (["1e39"], "beyond FP32"),
        ([","], "at least one value"),
        (["1", "2", "3", "--block-size", 2], "--block-size"),
        (["1", "--format", "mxfp4,fp5"], "fp5"),
        (["1", "--base", 3], "--scale-bits"),
        (["1", "--scale-bits", 4, "--base", 240], "at most 239"),
        (["nan", "--scale-bits", 4], "--scale-nan"),
        (["nan", "--scale-mantissa", 4], "--scale-nan"),
        (["1", "--scale-mantissa", 4, "--base", 240], "at most 239"),
        (["1", "--global-scale", 2], "--global-scale needs --format nvfp4"),
        (["1", "--format", "nvfp4", "--global-scale", 0], "--global-scale must be a positive"),
        (["1", "--format", "nvfp4", "--global-scale", "1e-60"], "--global-scale 1e-60 is beyond"),
        (["1", "--format", "nvfp4", "--base", 3], "--base does not go with --format nvfp4"),
        (["1", "--format", "nvfp4", "--scale-bits", 4], "--scale-bits 4 does not go with --format nvfp4"),
    ],
)
def test_bad_input_is_named(mxhw, arguments, cause):
    assert cause in mxhw.error("explain", *arguments)
