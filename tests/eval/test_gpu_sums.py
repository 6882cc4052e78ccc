"""`--acc blackwell` against MMA-Sim, which its authors checked on the GPUs."""

import importlib
import itertools
import json
import math
import random
import struct
from pathlib import Path

import pytest

pytestmark = pytest.mark.torch

# PTX's name, the bits, and the greatest finite code.
FORMATS = {
    "mxfp4": ("e2m1", 4, 0x07),
    "nvfp4": ("e2m1", 4, 0x07),
    "mxfp6_e2m3": ("e2m3", 6, 0x1F),
    "mxfp6_e3m2": ("e3m2", 6, 0x1F),
    "mxfp8_e4m3": ("e4m3", 8, 0x7E),
    "mxfp8_e5m2": ("e5m2", 8, 0x7B),
}
MX = [name for name in FORMATS if name != "nvfp4"]
FP4 = [("mxfp4", "mxfp4", 32), ("mxfp4", "mxfp4", 16), ("nvfp4", "nvfp4", 16)]
PAIRS = [*FP4, *((a, b, 32) for a, b in itertools.product(MX, MX) if {a, b} != {"mxfp4"})]
SOME_PAIRS = [*FP4, ("mxfp8_e5m2", "mxfp8_e4m3", 32), ("mxfp4", "mxfp6_e2m3", 32)]
INFINITY, NAN, SIGN = 0x7F800000, 0x7FFFFFFF, 0x80000000


@pytest.fixture
def vectors(mxhw, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[2] / "scripts")
    return importlib.import_module("gpu_vectors")


def config_of(mxhw, pair):
    return mxhw.Config(format=pair[0], format_b=pair[1], block_size=pair[2], acc="blackwell")


def by_mmasim(torch, pair, runs, window=0):
    """The instruction's results, a step at a time. `window` is added to its own."""
    name_a, name_b, size = pair
    is_fp4 = pair in FP4
    scale = "ue4m3" if name_a == "nvfp4" else "ue8m0"
    kind = "m16n8k32.kind::mxf8f6f4"
    if is_fp4:
        kind = "m16n8k64.kind::" + ("mxf4" if size == 32 else "mxf4nvf4")
    instruction = importlib.import_module("mmasim.nv_ptx").MMABlockScale(
        "RTX Blackwell", f"{kind}.block{size}.f32.{FORMATS[name_a][0]}.{FORMATS[name_b][0]}.f32.{scale}"
    )
    instruction.arithmetic_op.F += window
    step = 64 if is_fp4 else 32
    depth = math.ceil(max(len(run.a) for run in runs) / step) * step

    def matrix(field, length):
        return torch.tensor(
            [list(getattr(run, field).ljust(length, b"\0")) for run in runs], dtype=torch.uint8
        )

    def elements(field, name):
        codes = matrix(field, depth)
        if is_fp4:
            return codes[:, 0::2] << 4 | codes[:, 1::2]
        types = {"mxfp8_e4m3": torch.float8_e4m3fn, "mxfp8_e5m2": torch.float8_e5m2}
        return codes.view(types[name]) if name in types else codes << 6 - FORMATS[name][1]

    scale_type = torch.float8_e4m3fn if name_a == "nvfp4" else torch.float8_e8m0fnu
    a, b = (each.chunk(depth // step, 1) for each in (elements("a", name_a), elements("b", name_b)))
    a_scales, b_scales = (
        matrix(field, depth // size).view(scale_type).chunk(depth // step, 1)
        for field in ("a_scales", "b_scales")
    )
    c = torch.tensor([run.c for run in runs], dtype=torch.uint32).view(torch.float32)
    for operands in zip(a, b, a_scales, b_scales, strict=True):
        x, y, alpha, beta = (each.contiguous() for each in operands)
        c = instruction.dpa(x, y, c, alpha, beta)
    return c.view(torch.uint32).tolist()


def bits_of(value):
    return struct.unpack("<I", struct.pack("<f", value))[0]


def random_run(vectors, pair, draw):
    """Great products often cancel, so that the small ones' last bits show."""
    name_a, name_b, size = pair
    exponent = draw.choice([0, 0, 0, -122, -136, -146, 118])
    spread = draw.choice([0, 3, 18])
    blocks = draw.choice([1, 2, 3, 4, 7])

    def code(name, greatest):
        return draw.randint(0, greatest) | draw.getrandbits(1) << FORMATS[name][1] - 1

    def scale():
        if name_a == "nvfp4":
            return draw.choice([draw.randint(0, 8), draw.randint(0, 0x7E), 0x7E])
        return 127 + exponent // 2 + draw.randint(-spread, spread)

    a, b = [], []
    for _ in range(blocks * size // 16):
        count = draw.choice([0, 0, 1, 4, 16])
        greatest = [draw.randint(1, FORMATS[name][2]) for name in (name_a, name_b)]
        x = [code(name_a, greatest[0]) for _ in range(16)]
        y = [code(name_b, greatest[1] if lane < count else 0) for lane in range(16)]
        if draw.random() < 0.4:
            x[15], y[15] = code(name_a, FORMATS[name_a][2]), code(name_b, FORMATS[name_b][2])
            x[14], y[14] = x[15] ^ 1 << FORMATS[name_a][1] - 1, y[15]
        a += x
        b += y
    near = 0 if name_a == "nvfp4" else exponent
    c = draw.choice([0, bits_of(math.ldexp(draw.uniform(-2, 2), min(near + draw.randint(-30, 20), 126)))])
    scales = [bytes(scale() for _ in range(blocks)) for _ in "ab"]
    return vectors.Run(bytes(a), bytes(b), *scales, c)


def directed_runs(vectors, pair):
    """Zeros, groups that cancel, subnormals, overflow, infinities and NaN, each from every kind of start."""
    name_a, name_b, size = pair
    (_, bits, top_a), (_, _, top_b) = FORMATS[name_a], FORMATS[name_b]
    minus = 1 << bits - 1
    one, least, greatest, nan = (0x38, 0, 0x7E, 0x7F) if name_a == "nvfp4" else (127, 0, 254, 255)
    small = 1 if name_a == "nvfp4" else 55
    blocks = {
        "zero": ([minus, top_a], [top_b, 0], greatest),
        "cancels": ([top_a, top_a | minus], [top_b, top_b], greatest),
        "subnormal": ([1, 1, 1 | minus], [1, 3, 2], one),
        "tiny": ([top_a | minus, 1], [top_b, 1], small),
        "least scale": ([top_a], [top_b], least),
        "huge": ([top_a] * size, [top_b] * size, greatest),
        "negative huge": ([top_a | minus] * size, [top_b] * size, greatest),
        "NaN scale": ([], [], nan),
    }
    if bits == 8:  # E4M3's NaN, or E5M2's infinity
        blocks["special"] = ([top_a + 1], [1], one)
        blocks["negative special"] = ([top_a + 1 | minus], [1], one)
        blocks["special times zero"] = ([top_a + 1], [0], one)
    starts = [0, SIGN, 1, 0x807FFFFF, 0x3F800001, 0x7F7FFFFF, INFINITY, INFINITY | SIGN, 0xFFC00001]
    runs = []
    for both, c in itertools.product(itertools.product(blocks.values(), repeat=2), starts):
        a, b = (b"".join(bytes(block[side]).ljust(size, b"\0") for block in both) for side in (0, 1))
        scales = bytes(block[2] for block in both)
        runs.append(vectors.Run(a, b, scales, scales, c))
    return runs


def runs_for(vectors, pair, count=300):
    draw = random.Random(str(pair))
    return [random_run(vectors, pair, draw) for _ in range(count)] + directed_runs(vectors, pair)


@pytest.mark.parametrize("pair", PAIRS, ids=str)
def test_the_model_has_mmasims_bits(mxhw, torch, vectors, pair):
    runs = runs_for(vectors, pair)
    expected = by_mmasim(torch, pair, runs)
    assert vectors.by_model(config_of(mxhw, pair), runs) == expected
    assert {0, INFINITY, INFINITY | SIGN, NAN} <= set(expected)
    assert SIGN not in expected


@pytest.mark.parametrize("pair", [FP4[0], SOME_PAIRS[3]], ids=str)
def test_the_rtl_has_mmasims_bits(mxhw, torch, vectors, program, pair):
    runs = runs_for(vectors, pair)
    assert vectors.by_rtl(program.path, config_of(mxhw, pair), runs) == by_mmasim(torch, pair, runs)


@pytest.mark.parametrize("pair", SOME_PAIRS, ids=str)
def test_a_window_one_bit_off_would_fail(mxhw, torch, vectors, pair):
    runs = runs_for(vectors, pair, 3000)
    ours = vectors.by_model(config_of(mxhw, pair), runs)
    assert by_mmasim(torch, pair, runs) == ours
    for off in (-1, 1):
        assert by_mmasim(torch, pair, runs, window=off) != ours


@pytest.mark.parametrize(
    ("pair", "floor", "window"), [(FP4[1], -139, 35), (SOME_PAIRS[3], -133, 25)], ids=str
)
def test_the_floor_decides_whether_a_tiny_term_counts(mxhw, torch, vectors, pair, floor, window):
    """A step has 2^-149 and a smaller negative term. Unless that is cut away, the sum is cut to zero."""
    runs = []
    for exponent in range(floor - window - 2, floor - window + 2):
        if pair in FP4:  # 1.0 by 1.0 in each of two blocks
            a = bytes([2]).ljust(16, b"\0") + bytes([10]).ljust(16, b"\0")
            b = bytes([2]).ljust(16, b"\0") * 2
            runs.append(vectors.Run(a, b, bytes([55, 55]), bytes([199 - 149, 199 + exponent]), 0))
        else:  # 1.0 and an E5M2 power of two, by 1.0
            a = bytes([15 << 2, 0x80 | 15 + exponent + 149 << 2]).ljust(32, b"\0")
            runs.append(vectors.Run(a, bytes([0x38]) * 32, bytes([55]), bytes([199 - 149]), 0))
    assert vectors.by_model(config_of(mxhw, pair), runs) == by_mmasim(torch, pair, runs) == [1, 1, 0, 0]


def test_a_file_of_vectors_fails_by_one_wrong_bit(torch, vectors, program, tmp_path, monkeypatch, capsys):
    pair = FP4[2]
    runs = runs_for(vectors, pair)
    results = by_mmasim(torch, pair, runs)
    results[0] ^= 1
    lines = [
        {"format": pair[0], "format_b": pair[1], "c": f"{run.c:08x}", "result": f"{word:08x}"}
        | {field: getattr(run, field).hex() for field in ("a", "b", "a_scales", "b_scales")}
        for run, word in zip(runs, results, strict=True)
    ]
    path = tmp_path / "runs.jsonl"
    monkeypatch.setattr("sys.argv", ["gpu_vectors.py", str(program.path), str(path)])
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert vectors.main() == 1
    assert f"| {len(runs)} | {len(runs) - 1} | {len(runs) - 1} |" in capsys.readouterr().out

    for text, cause in (("", "has no runs"), (json.dumps(lines[0] | {"b": "00"}), "line 1 of")):
        path.write_text(text)
        assert vectors.main() == 2
        assert cause in capsys.readouterr().err
