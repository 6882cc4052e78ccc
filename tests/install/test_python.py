"""The Python package, against gfloat and against values worked out by hand."""

import copy
import ctypes
import dataclasses
import json
import pickle
from fractions import Fraction

import gfloat
import gfloat.formats
import numpy as np
import pytest

FORMATS = {
    "mxfp4": gfloat.formats.format_info_mxfp4_e2m1,
    "mxfp6_e2m3": gfloat.formats.format_info_mxfp6_e2m3,
    "mxfp6_e3m2": gfloat.formats.format_info_mxfp6_e3m2,
    "mxfp8_e4m3": gfloat.formats.format_info_mxfp8_e4m3,
    "mxfp8_e5m2": gfloat.formats.format_info_mxfp8_e5m2,
    "mxint8": gfloat.formats.format_info_mxint8,
}


def sample(rows):
    """Gaussian rows of many sizes. Every other one is cut to five bits, so it is full of ties."""
    random = np.random.default_rng(1)
    values = np.ldexp(random.normal(size=(rows, 32)), random.integers(-60, 60, (rows, 1))).astype(np.float32)
    values.view(np.uint32)[::2] &= 0xFFF80000
    return values


@pytest.mark.parametrize("name", FORMATS)
def test_encode_and_decode_agree_with_gfloat(mxhw, name):
    values = sample(200)
    tensor = mxhw.encode(mxhw.Config(name), values)
    theirs = FORMATS[name]
    for row, scale, codes, decoded in zip(
        values.astype(float), tensor.scales, tensor.elements(), mxhw.decode(tensor), strict=True
    ):
        their_scale = gfloat.compute_scale_amax(theirs.etype.emax, row)
        expected = np.array(list(gfloat.encode_block(theirs, their_scale, row / their_scale)))
        if name == "mxint8":
            # gfloat uses the code of -2, where mxhw saturates symmetrically.
            expected[1:][expected[1:] == 0x80] = 0x81
        assert [*scale, *codes[0]] == list(expected)
        assert list(decoded) == list(gfloat.decode_block(theirs, map(int, expected)))


def test_matmul_and_mac_give_the_exact_sum_rounded_once(mxhw):
    config = mxhw.Config("mxfp4", format_b="mxfp8", scale_bits=4, scale_bits_b=5, acc="exact")
    random = np.random.default_rng(2)
    a = mxhw.encode(config, random.normal(size=(3, 70)))
    b = mxhw.encode(config.operand_b(), random.normal(size=(2, 70)))
    product, flags = mxhw.matmul(config, a, b, threads=2)
    assert not flags.any()
    mac = mxhw.Mac(config)
    for i, j in np.ndindex(3, 2):
        pairs = zip(mxhw.decode(a)[i].tolist(), mxhw.decode(b)[j].tolist(), strict=True)
        exact = sum(Fraction(x) * Fraction(y) for x, y in pairs)
        assert float(exact) == exact
        for k in range(3):
            mac.add(
                mxhw.Block(a.elements()[i, k], a.scales[i, k], a.base),
                mxhw.Block(b.elements()[j, k], b.scales[j, k], b.base),
            )
        assert product[i, j] == np.float32(float(exact)) == mac.finish()[0]


def test_any_layout_and_type_of_array_gives_the_same_result(mxhw):
    config = mxhw.Config(block_size=5)
    values = np.arange(24, dtype=np.float32).reshape(2, 12)
    expected = mxhw.decode(mxhw.encode(config, values))
    strided = np.repeat(values, 2, axis=1)[:, ::2]
    for same in (
        np.asfortranarray(values),
        values.astype(">f8"),
        values.astype(int),
        values.tolist(),
        strided,
    ):
        assert np.array_equal(mxhw.decode(mxhw.encode(config, same)), expected)
    assert mxhw.encode(config, values.reshape(2, 2, 6)).scales.shape == (2, 2, 2)
    assert mxhw.decode(mxhw.encode(config, np.empty((0, 7)))).shape == (0, 7)


def test_narrow_scales(mxhw):
    config = mxhw.Config(block_size=1, scale_bits=2)
    values = [4, 0, 2.0**-6]  # codes 127, none and 119
    assert mxhw.scan(config, values) == (119, 127, 4, 124)
    tensor = mxhw.encode(config, values)
    assert (list(tensor.scales), tensor.base, tensor.truncated) == ([3, 0, 0], 124, 1)
    assert list(mxhw.decode_bf16(tensor)) == [0x4080, 0, 0]
    assert mxhw.encode(config, values, base=119).clamped_down == 1
    assert mxhw.pack_scale(config, 119, 124) == (0, mxhw.Flags.CLAMPED_UP)
    assert mxhw.unpack_scale(config, 3, 124) == (127, 0)


def test_a_narrowing_mac_takes_e8m0_tensors_with_a_base(mxhw):
    config = mxhw.Config(block_size=1, scale_bits=2, scale_adapter="narrow")
    values = [4, 2.0**-6]  # codes 127 and 119; the second is raised to 124, which makes it 2^-1
    tensor = mxhw.encode(mxhw.Config(block_size=1), values)
    tensor = dataclasses.replace(tensor, base=mxhw.scan(config, values).base)
    assert mxhw.matmul(config, tensor, tensor) == (16.25, mxhw.Flags.CLAMPED_UP)


def test_blocks(mxhw):
    config = mxhw.Config(block_size=3)
    block, flags = mxhw.encode_block(config, [2.9, -1, 0.25])
    assert (list(block.elements), block.scale, flags) == ([7, 12, 1], 126, 0)
    assert list(mxhw.decode_block(config, block)) == [3, -1, 0.25]
    assert list(mxhw.decode_block_bf16(config, block)) == [0x4040, 0xBF80, 0x3E80]
    wide = mxhw.Config("mxfp8_e5m2", block_size=2)
    assert mxhw.dot(wide, [0x7B, 0x7B], [0xFB, 0xFB]) == (-2 * (57344 << 16) ** 2, 0)


def test_the_cycle_model(mxhw):
    unit = mxhw.CycleModel("dequant", mxhw.Config(block_size=3, stages=2))
    assert ("out_data", 96, False) in unit.ports
    unit["in_elems"] = mxhw.to_port([7, 12, 1], 4)
    unit["in_scale"] = 126
    unit["in_valid"] = 1
    for _ in range(2):
        assert not unit["out_valid"]
        unit.tick()
    assert (unit["out_valid"], unit["in_ready"]) == (1, 0)
    assert mxhw.from_port(unit["out_data"], 32, 3) == [0x40400000, 0xBF800000, 0x3E800000]


def test_nvfp4_and_scales_with_a_mantissa(mxhw):
    config = mxhw.Config("nvfp4", format_b="mxfp4", scale_mantissa_b=4)
    a = mxhw.encode(config, [5.25, -0.875])  # 6 and -1, times 448 * 2^-9
    b = mxhw.encode(config.operand_b(), [7.5, 2.5])  # 6 and 2, times 1.25
    assert (a.global_scale, list(a.scales), list(a.elements()[0, :2])) == (2**-9, [0x7E], [7, 10])
    assert (b.global_scale, list(b.scales), b.base) == (1, [4], 127)
    assert (list(mxhw.decode(a)), list(mxhw.decode_bf16(a))) == ([5.25, -0.875], [0x40A8, 0xBF60])
    assert mxhw.matmul(config, a, b) == (5.25 * 7.5 - 0.875 * 2.5, 0)
    assert mxhw.encode(config, [5.25], global_scale=2**-10).clamped_down == 1
    assert mxhw.encode_block(config, [7.5] * 16)[0].scale == 0x3A
    with pytest.raises(mxhw.Error, match="scale_mantissa=4"):
        mxhw.matmul(config, a, mxhw.encode(mxhw.Config(block_size=16), [1, 2]))
    for bad in (0, -1, np.inf, np.nan, 1e300, [1, 2], "1"):
        with pytest.raises(mxhw.Error):
            mxhw.encode(config, [1], global_scale=bad)


def test_e5m3_scales_take_g_as_1_unless_it_is_given(mxhw):
    config = mxhw.Config("nvfp4_e5m3")
    own, given = mxhw.encode(config, [6, -1]), mxhw.encode(config, [6, -1], global_scale=0.5)
    assert (own.global_scale, list(own.scales), list(given.scales)) == (1, [0x78], [0x80])
    assert mxhw.matmul(config, own, given) == (37, 0)


def test_each_operand_has_its_own_scale_and_they_share_a_block_size(mxhw):
    def of_b(**fields):
        b = mxhw.Config(**fields).operand_b()
        return b.format, b.block_size, b.scale_bits, b.scale_mantissa

    assert of_b(scale_bits=6, scale_mantissa=2) == ("mxfp4", 32, 6, 2)
    assert of_b(scale_mantissa=4, scale_mantissa_b=0) == ("mxfp4", 32, 8, 0)
    assert of_b(scale_bits=6, scale_mantissa=2, scale_rule="even", format_b="nvfp4") == ("nvfp4", 16, 8, 0)
    assert of_b(format="nvfp4", format_b="mxint8") == ("mxint8", 16, 8, 0)
    assert of_b(format="nvfp4", block_size=32) == ("nvfp4", 32, 8, 0)


def test_a_config_is_read_from_the_command_lines_words(mxhw):
    assert mxhw.Config.parse("") == mxhw.Config()
    parsed = mxhw.Config.parse("--format-b=nvfp4\n --scale-nan --scale-bits 4")
    assert parsed == mxhw.Config(format_b="nvfp4", scale_nan=True, scale_bits=4, block_size=16)
    with pytest.raises(mxhw.Error, match="unknown option --colour"):
        mxhw.Config.parse("--colour red")


def test_a_field_of_the_wrong_type_is_named_at_once(mxhw):
    wrong = {"block_size": "32", "scale_bits": 8.0, "stages": True, "scale_nan": "false", "format": ["mxfp4"]}
    for name, value in (wrong | {"scale_bits_b": "4", "acc": 0, "anchor": "top --scale-nan"}).items():
        with pytest.raises(mxhw.Error, match=name):
            mxhw.Config(**{name: value})
    config = mxhw.Config(block_size=np.uint8(200), scale_nan=np.True_)
    assert json.dumps([config.block_size, config.scale_nan]) == "[200, true]"


def test_masked_entries_are_refused(mxhw):
    config = mxhw.Config(block_size=2)
    masked = np.ma.array([1, 9], mask=[0, 1])
    for call in (mxhw.encode, mxhw.scan, mxhw.encode_block, lambda config, a: mxhw.dot(config, a, [1, 1])):
        for values in (masked, [masked], list(masked)):
            with pytest.raises(mxhw.Error, match="masked"):
                call(config, values)
    assert list(mxhw.decode(mxhw.encode(config, np.ma.array([1, 4], mask=False)))) == [1, 4]


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_has_a_state_of_its_own(mxhw, clone):
    config = clone(mxhw.Config(block_size=1, acc="exact"))
    three = mxhw.Block(np.array([5]), 127)
    mac = mxhw.Mac(config)
    mac.add(three, three)
    other_mac = clone(mac)
    other_mac.add(three, three)
    assert (mac.finish()[0], other_mac.finish()[0]) == (9, 18)

    unit = mxhw.CycleModel("mac", config)
    for name, value in {"a_elems": 5, "b_elems": 5, "a_scale": 127, "b_scale": 127, "in_valid": 1}.items():
        unit[name] = value
    unit.tick()
    other = clone(unit)
    other.tick()
    for each in (unit, other):
        each["in_last"] = 1
        each.tick()
    assert (unit["out_data"], other["out_data"]) == (0x41900000, 0x41D80000)  # 18 and 27


def test_ctypes_knows_the_arguments_types(mxhw):
    with pytest.raises(ctypes.ArgumentError):
        mxhw._library.call("finite_amax", np.ones(1, np.float64), 1, 1, ctypes.c_float())


def test_config_has_the_programs_options_and_defaults(mxhw, user):
    options = {}
    for unit in ("engine", "array", "quant", "dequant", "scale-span"):
        options |= json.loads(user(f"mxhw gen {unit} -o out --json"))["configuration"]
    assert options == dataclasses.asdict(mxhw.Config(format_b="mxfp4", scale_bits_b=8, scale_mantissa_b=0))
    assert user("mxhw --version") == f"mxhw {mxhw.__version__}\n"


def test_bad_arguments_name_their_cause(mxhw):
    config = mxhw.Config(block_size=2, scale_bits=4)
    tensor = mxhw.encode(config, [1, 2])
    mistakes = {
        "--block-size": lambda: mxhw.Config(block_size=0),
        "--format": lambda: mxhw.Config("fp4"),
        "range": lambda: mxhw.encode(config, [1e300]),
        "real numbers": lambda: mxhw.encode(config, [1j]),
        "block 1": lambda: mxhw.encode(config, [1, 2, np.inf]),
        "base": lambda: mxhw.encode(config, [1], base=2**32),
        "2 values": lambda: mxhw.encode_block(config, [1]),
        "4 bits": lambda: mxhw.dot(config, [1, 16], [1, 1]),
        "packed": lambda: mxhw.decode(dataclasses.replace(tensor, shape=(100, 2))),
        "format='mxint8'": lambda: mxhw.matmul(
            dataclasses.replace(config, format_b="mxint8"), tensor, tensor
        ),
        "no port": lambda: mxhw.CycleModel("mac", config)["sum"],
    }
    for cause, mistake in mistakes.items():
        with pytest.raises(mxhw.Error, match=cause):
            mistake()
