"""The matrix engine, as a user generates, simulates, prices and packages it."""

import ctypes
import importlib
import re

import numpy as np
import pyslang
import pytest

SMALL = [
    "engine",
    "--block-size",
    4,
    "--scale-bits",
    4,
    "--acc",
    "exact",
    "--bus-bits",
    32,
    "--buffer-bytes",
    300,
]
# A block fills a word of the bus, and 32 scales another, as in the usual engine.
USUAL = ["engine", "--scale-bits", 4, "--acc", "exact", "--buffer-bytes", 16384]
ODD = "engine --format nvfp4 --block-size 2 --rows 1 --cols 3 --stages 2 --reset sync-high --bus-bits 256"
LISTED = "engine --format mxfp4+mxfp6_e2m3+mxint8 --block-size 4 --acc exact --double-rate --ports 2"


def test_random_jobs_equal_the_model(mxhw):
    counts = mxhw.json("sim", *SMALL)
    assert min(counts[key] for key in ("jobs_done", "bad_jobs", "bus_errors", "resets")) >= 4


@pytest.mark.integration
def test_the_users_own_verilog_is_checked(mxhw, tmp_path):
    mxhw("gen", *SMALL, "--name", "unit", "-o", "unit")
    words = ["sim", *SMALL, "--verilog", "unit", "--name", "unit", "--random-jobs", 8]
    assert mxhw.json(*words)["passed"]
    memory = tmp_path / "unit/unit_ram.v"
    memory.write_text(memory.read_text().replace("] <= write_data", "] <= ~write_data"))
    assert "FAIL: in job" in mxhw(*words, status=1).stdout


def test_the_signature_has_the_memories_that_yosys_finds(mxhw, shell):
    manifest = mxhw.json("gen", *LISTED.split(), "--name", "unit", "-o", ".")
    script = "hierarchy -top unit; flatten; tee -o /dev/stdout dump m:*"
    found = re.findall(r"memory width (\d+) size (\d+)", shell(f"yosys -q -p '{script}' *.v"))
    stated = [(one["width"], one["depth"]) for one in manifest["memories"] for _ in range(one["count"])]
    assert sorted((int(width), int(depth)) for width, depth in found) == sorted(stated)


@pytest.mark.integration
def test_the_drivers_fence_orders_a_device_and_can_be_replaced(mxhw, shell):
    mxhw("gen", *SMALL, "--name", "unit", "--package", "-o", ".")
    command = "riscv64-unknown-elf-gcc -O2 -ffreestanding -S -o - unit_driver.c"
    assert set(re.findall(r"^\s+fence\b.*", shell(command), re.M)) == {"\tfence iorw, iorw"}
    assert "call\tmine" in shell(f"{command} '-DUNIT_FENCE()=void mine(void); mine()'")


@pytest.mark.integration
def test_gated_clocks_and_global_scales_that_overflow(mxhw):
    tile = "--format nvfp4 --format-b mxint8+mxfp8_e4m3+mxfp8_e5m2 --block-size 4 --scale-bits-b 1 --rows 1"
    rest = "--cols 3 --ports 3 --stages 8 --clock-gating --buffer-bytes 1798"
    encoder = "--scale-rule rceil --overflow special"
    assert mxhw.json("sim", "engine", *f"{tile} {rest} {encoder}".split())["passed"]


def test_a_layer_of_the_users(mxhw, tmp_path):
    # Every block holds a 4, so all these values are exact in MXFP4.
    weights = np.array([[4, 1, -2, 0.5, -4, 3], [-4, 0, 1, 1.5, 4, 4], [4, 4, 4, 4, 4, 4]], np.float32)
    tokens = np.array([[4, -1, 2, 3, 4, 1], [-4, 2, 2, 0, 1, -4]], np.float32)
    bias = np.array([0.25, 7, -60], np.float32)
    for name, values in {"w": weights, "x": tokens, "b": bias}.items():
        np.save(tmp_path / name, values)
    job = mxhw.json(
        "sim", *SMALL, "--weights=w.npy", "--activations=x.npy", "--bias=b.npy", "--relu", "--results=y.npy"
    )
    assert np.array_equal(np.load(tmp_path / "y.npy"), np.maximum(weights @ tokens.T + bias[:, None], 0))
    assert (job["compute_cycles"], job["bytes_written"]) == (2 * 2, 3 * 2 * 4)


@pytest.mark.integration
def test_the_model_has_the_cycles_and_the_bursts(mxhw):
    for job in (
        "1x1x1",
        "128x1x768 --latency 100",
        "4x4x20000",
        "40x40x32 --load bf16 --latency 7",
        "32x16x768 --store mx --bias gaussian --latency 100",
    ):
        result = mxhw.json("sim", *USUAL, "--job", *job.split())
        assert result["model_cycles"] == pytest.approx(result["cycles"], rel=0.03), job


def on_the_model(mxhw, design, job):
    return mxhw.json("sim", *design.split(), "--latency", 100, "--model-only", "--job", *job.split())


@pytest.mark.parametrize("preset", ["engine-mxfp4", "engine-int4"])
def test_the_presets_keep_the_bus_and_the_tile_busy(mxhw, preset):
    bits = 4 + (4 if preset == "engine-mxfp4" else 8) / 32
    for bus in (128, 256, 512):
        cycles = on_the_model(mxhw, f"--preset {preset} --bus-bits {bus}", "512x1x4096")["cycles"]
        assert 512 * 4096 * bits / (cycles * bus) >= 0.9
    for load, least in (("mx", 0.9), ("bf16", 0.8)):
        cycles = on_the_model(mxhw, f"--preset {preset}", f"1536x128x576 --load {load}")["cycles"]
        assert 1536 * 128 * 576 / (8 * 8 * 32) / cycles >= least


@pytest.mark.parametrize("blocks", range(16, 21))
def test_a_beat_in_each_word_streams_at_any_depth(mxhw, blocks):
    """The buffer is then written and read on nearly every clock."""
    design = "engine --rows 4 --format mxint4 --scale-mantissa 4 --rotate --stages 12 --bus-bits 512"
    cycles = on_the_model(mxhw, design, f"2048x1x{32 * blocks} --load bf16")["cycles"]
    assert 2048 * 32 * blocks * 4.25 / (cycles * 512) >= 0.8


def test_narrow_scales_save_traffic(mxhw):
    narrow, wide = (
        on_the_model(mxhw, f"engine --rows 4 --cols 4 --scale-bits {bits}", "256x16x768") for bits in (4, 8)
    )
    assert (narrow["bytes_read"], wide["bytes_read"]) == (272 * 24 * 16.5, 272 * 24 * 17)


def test_a_trace_for_a_dram_simulator(mxhw, tmp_path):
    on_the_model(mxhw, "engine --rows 4 --cols 4 --bus-bits 512", "64x4x512 --dram-trace job.trace")
    lines = [line.split() for line in (tmp_path / "job.trace").read_text().splitlines()]
    kinds = [kind for _, kind, _ in lines]
    assert (kinds.count("READ"), kinds.count("WRITE")) == (68 * 16 * 17 // 64, 64 * 4 * 4 // 64)
    assert [int(clock) for *_, clock in lines] == sorted(int(clock) for *_, clock in lines)


@pytest.mark.parametrize(
    "options", ["--format mxfp6_e2m3 --scale-bits 3 --interleave 2 --stages 2", "--cols 3"]
)
def test_the_driver_tiles_as_the_library_does(mxhw, shell, tmp_path, monkeypatch, options):
    monkeypatch.syspath_prepend(mxhw.path.parent / "python")
    library = importlib.import_module("mxhw")
    manifest = mxhw.json(
        "gen", "engine", "--block-size", 4, *options.split(), "--name", "e", "--package", "-o", "."
    )
    config = library.Config(**manifest["configuration"])
    (tmp_path / "tile.c").write_text(
        """#include "e_driver.h"
        uint64_t tile(e_operand operand, const uint8_t* elements, const uint8_t* scales, uint8_t* tiled) {
          const e_tensor tensor = e_tensor_at(operand, 0, 7, 18, 0);
          e_tile(operand, &tensor, 18, elements, scales, tiled);
          return e_tensor_bytes(operand, &tensor);
        }"""
    )
    shell("cc -shared -fPIC -o tile.so tile.c e_driver.c")
    tensor = library.encode(config, np.random.default_rng(1).standard_normal((7, 18)))
    fields = np.unpackbits(tensor.scales.reshape(-1, 1), axis=1, count=config.scale_bits, bitorder="little")
    packed = tensor.packed.tobytes(), np.packbits(fields.ravel(), bitorder="little").tobytes()
    for index, operand in enumerate(("weights", "tokens")):
        tiled = ctypes.create_string_buffer(b"\xff" * 1000)
        size = ctypes.CDLL(tmp_path / "tile.so").tile(index, *packed, tiled)
        assert tiled.raw[: size + 1] == library.tile(config, operand, tensor) + b"\xff"


@pytest.mark.parametrize(
    "design", [SMALL, *(pytest.param(d.split(), marks=pytest.mark.integration) for d in (ODD, LISTED))]
)
def test_it_lints_and_its_driver_needs_no_library(mxhw, shell, tmp_path, design):
    manifest = mxhw.json("gen", *design, "--name", "unit", "--package", "-o", ".")
    assert shell("verilator --lint-only -Wall -f unit.f") == ""
    driver = pyslang.driver.Driver()
    driver.addStandardArgs()
    assert driver.parseCommandLine(
        f"slang -Werror -F {tmp_path / 'unit.f'}", pyslang.driver.CommandLineOptions()
    )
    assert driver.processOptions() and driver.parseAllSources() and driver.runFullCompilation(quiet=True)
    shell(
        "cc -std=c99 -Wall -Wextra -Wpedantic -Werror -ffreestanding -fno-stack-protector -c unit_driver.c",
    )
    assert shell("nm --undefined-only unit_driver.o") == ""
    defined = re.findall(r"#define UNIT_(\w+) 0x(\w\w)u", (tmp_path / "unit.h").read_text())
    assert {name.lower(): int(offset, 16) for name, offset in defined} == manifest["registers"]
    assert [manifest["registers"][name] for name in ("depth", "start", "bytes_written")] == [0x40, 0x50, 0x70]
    assert mxhw.json(*manifest["command"].split()[1:], "--package", "-o", ".") == manifest


@pytest.mark.integration
@pytest.mark.parametrize("design", [SMALL, ODD.split()])
def test_the_packages_bench_passes_and_can_fail(mxhw, shell, design):
    mxhw("gen", *design, "--name", "unit", "--package", "-o", ".")
    assert "PASS" in shell("fusesoc --cores-root . run --target sim unit")
    shell("fusesoc --cores-root . run --target lint unit")
    shell("sed -i '$!s/^00$/80/' tb/unit_outputs.hex")
    assert "FAIL" in shell("iverilog -g2005 -o bench -f unit.f tb/*.v && ! vvp bench")


@pytest.mark.integration
def test_on_cocotbext_axi(mxhw, tmp_path, monkeypatch):
    from cocotb_tools.check_results import get_results
    from cocotb_tools.runner import get_runner

    monkeypatch.syspath_prepend(mxhw.path.parent / "python")
    sources = [tmp_path / name for name in mxhw.json("gen", *SMALL, "--name", "unit", "-o", ".")["sources"]]
    runner = get_runner("icarus")
    runner.build(sources=sources, hdl_toplevel="unit", build_dir=tmp_path, timescale=("1ns", "1ps"))
    assert get_results(runner.test("engine_bench", "unit", test_dir=tmp_path)) == (1, 0)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("gen engine --bus-bits 48 -o out", "32, 64, 128, 256 or 512"),
        ("gen engine --buffer-bytes 100 -o out", "--buffer-bytes must be 1568 to"),
        ("gen engine --block-size 3 -o out", "whole bytes"),
        ("gen engine --stages 0 -o out", "--stages 1 or more"),
        ("gen engine --name irq -o out", "one of the unit's signals"),
        ("gen engine --systemc -o out", "MatmulTarget"),
        ("sim engine --job 4x4", "such as 256x64x768"),
        ("sim engine --job 4x0x4", "1 to 2^24"),
        ("sim engine --job 4x4x4 --store fp16", "fp32, bf16 or mx"),
        ("sim engine --relu", "without --job"),
        ("sim engine --job 4x4x4 --load fp16", "mx, bf16 or fp32"),
        ("sim engine --job 4x4x4 --dram-format ramulator", "without --dram-trace"),
        ("sim engine --job 4x4x400 --acc exact --max-blocks 4", "more than --max-blocks allows"),
    ],
)
def test_bad_usage(mxhw, command, cause):
    assert cause in mxhw.error(*command.split())


def test_its_options_have_no_effect_on_a_unit(mxhw):
    assert "--bus-bits has no effect" in mxhw("gen", "mac", "--bus-bits", 64, "-o", "out").stderr
