"""Registered handshakes, double buffers and lists of formats, as a user meets them."""

import subprocess

import numpy as np
import pytest

TILE = "array --rows 4 --cols 4 --block-size 1 --acc exact --scale-bits 2 --stages 4"
# Yosys's cone of logic from some ports, which stops at every register.
CONE = "%co*:-$dff:-$adff:-$memwr_v2"


def holds(mxhw, options, selection):
    mxhw("gen", *options.split(), "--name", "top", "-o", "unit")
    script = (
        f"read_verilog *.v; hierarchy -top top; proc; flatten; opt_clean; select -assert-none {selection}"
    )
    result = subprocess.run(
        ["yosys", "-qp", script], cwd=mxhw.folder / "unit", capture_output=True, text=True
    )
    assert result.returncode == 0 or "Assertion failed" in result.stderr, result.stderr
    return result.returncode == 0


@pytest.mark.parametrize(
    ("options", "buffer"),
    [
        ("mac --block-size 1 --stages 2", "skid_buffer"),
        (f"{TILE} --double-buffer --reset sync-low", "credit_fifo"),
    ],
)
def test_a_registered_handshake_has_no_path_through_it(mxhw, options, buffer):
    inputs_at_outputs = f"i:* {CONE} o:* %i"
    ready_at_pipeline = f"i:out_ready {CONE} %co1 t:$*dff %i c:*u_buffer* %d"
    for selection in (inputs_at_outputs, ready_at_pipeline):
        assert not holds(mxhw, options, selection)
        assert holds(mxhw, f"{options} --handshake registered", selection)
    assert (mxhw.folder / "unit" / f"top_{buffer}.v").exists()


def test_the_manifest_gives_the_drain_and_the_rate(mxhw):
    plain = mxhw.json("gen", *TILE.split(), "-o", "unit")
    assert (plain["latency"], plain["drain"], plain["beats_per_clock"]["16"]) == (4, 16, 16 / 31)
    both = mxhw.json("gen", *TILE.split(), "--double-buffer", "--handshake", "registered", "-o", "unit")
    assert (both["latency"], both["beats_per_clock"]["4"], both["beats_per_clock"]["16"]) == (4, 0.25, 1)


def test_the_ports_of_a_list(mxhw):
    options = (
        "mac --format mxfp4+mxfp6_e2m3+mxfp8 --format-b mxint8+mxfp4 --acc exact --scale-bits 4 --double-rate"
    )
    ports = mxhw.json("gen", *options.split(), "--reset", "sync-high", "-o", "unit")["ports"]
    widths = {port["name"]: port["width"] for port in ports}
    expected = {"rst": 1, "a_format": 2, "b_format": 1, "a_elems": 256, "b_second_scale": 4}
    assert {name: widths[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("gen dot --stages 0 --handshake registered -o out", ["--handshake", "--stages"]),
        ("gen mac --format mxfp4+mxfp8 --double-rate -o out", ["--double-rate", "--acc"]),
        ("gen mac --format mxfp4+mxfp6_e2m3 --acc exact --double-rate -o out", ["--double-rate", "--format"]),
        ("gen mac --format mxfp4+nvfp4 -o out", ["--format", "nvfp4"]),
        ("gen mac --format-b mxfp8+mxfp8_e4m3 -o out", ["--format-b", "twice"]),
        ("gen mac --format mxfp4+ -o out", ["--format", "unknown"]),
        ("encode w.npy --format mxfp4+mxfp8 --json", ["--format", "list"]),
        ("analyze w.npy --format mxfp4+mxfp8", ["--format", "list"]),
        ("explain 1 2 --format mxfp4+mxfp8", ["--format", "list"]),
        ("sim dequant --weights w.npy --format mxfp4+mxfp8", ["--format", "list"]),
    ],
)
def test_what_means_nothing_is_refused(mxhw, words, named):
    np.save(mxhw.folder / "w.npy", np.ones((2, 32), np.float32))
    message = mxhw.error(*words.split())
    assert all(word in message for word in named), message
