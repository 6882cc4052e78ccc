"""mxhw synth and compare, on designs small enough to take a second each."""

import csv
import io
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT
from tools import AWKWARD, wait_until, with_tool

GENERIC = ROOT / "synth/flow/generic.lib"
SMALL_MAC = ["mac", "--block-size", 2, "--scale-bits", 2, "--acc", "exact", "--max-blocks", 4]
TINY = ["scale-pack", "--scale-bits", 4]


@pytest.fixture
def own_cache(tmp_path):
    return os.environ | {"MXHW_CACHE": str(tmp_path / "cache")}


@pytest.fixture
def with_fake(tmp_path, own_cache):
    """An environment in which a tool tells its version, and runs the given shell code for anything else."""

    def environment(tool, code):
        told = f'case "$1" in -V|-version) exec {shutil.which(tool)} "$1";; esac'
        return with_tool(tmp_path, tool, f"{told}\n{code}") | {"MXHW_CACHE": own_cache["MXHW_CACHE"]}

    return environment


@pytest.mark.parametrize(
    "design",
    [
        ["dot", "--block-size", 2],
        ["dot", "--block-size", 4, "--stages", 0],
        pytest.param(SMALL_MAC, marks=pytest.mark.integration),
    ],
)
def test_figures_are_those_of_the_documented_flow_run_by_hand(mxhw, tmp_path, design):
    point = mxhw.json("synth", *design, "--liberty", GENERIC)
    mxhw(*point["command"].split()[1:])

    def by_hand(more_steps):
        script = (
            f"read_verilog *.v; synth -flatten -noabc -top {point['name']}; dfflibmap -liberty {GENERIC}\n"
            f"abc -liberty {GENERIC} -script +strash;dch;amap,-m,-F,20;topo{more_steps}\n"
            f"opt_clean -purge; stat -liberty {GENERIC}"
        )
        (tmp_path / "flow.ys").write_text(script)
        return subprocess.check_output(["yosys", "-s", "../flow.ys"], cwd=tmp_path / point["name"], text=True)

    log = by_hand("")
    assert point["area"] == float(re.findall(r"Chip area .*: (\S+)", log)[-1])
    assert point["gate_equivalents"] == pytest.approx(point["area"] / 4)
    assert point["flip_flops"] == sum(map(int, re.findall(r"^ +DFF\w* +(\d+)$", log, re.MULTILINE)))
    picoseconds = float(re.findall(r"Delay = *(\S+) ps", by_hand(";buffer,-p,-N,10;topo;stime"))[-1])
    assert point["abc_delay_ns"] == pytest.approx(picoseconds / 1000)
    assert point["delay_ns"] == pytest.approx(point["abc_delay_ns"], rel=0.25)


@pytest.mark.integration
def test_parts_noise_and_fpga_counts(mxhw):
    point = mxhw.json("synth", *SMALL_MAC, "--parts", "--noise", 2, "--fpga")
    assert sum(point["parts"].values()) == pytest.approx(point["area"])
    assert all(point["parts"][part] > 0 for part in ["multipliers", "tree", "accumulator", "registers"])
    noise = point["noise"]
    assert noise["least_area"] <= point["area"] <= noise["greatest_area"]
    assert 1 < noise["greatest_area"] / noise["least_area"] < 1.1
    assert [counts["family"] for counts in point["fpga"]] == ["xc7", "ice40"]
    for counts in point["fpga"]:
        assert counts["luts"] > 50
        assert counts["flip_flops"] == pytest.approx(point["flip_flops"], abs=2)


@pytest.mark.integration
def test_by_module_is_close_to_flat(mxhw):
    tile = ["array", *SMALL_MAC[1:]]
    flat, modular = mxhw.json("synth", *tile), mxhw.json("synth", *tile, "--by-module")
    assert modular["area"] == pytest.approx(flat["area"], rel=0.15)
    assert modular["delay_ns"] == pytest.approx(flat["delay_ns"], rel=0.25)


def test_a_clock_gets_the_fewest_stages_that_meet_it(mxhw, tmp_path):
    dot = ["dot", "--block-size", 8]
    delays = [mxhw.json("synth", *dot, "--stages", stages)["delay_ns"] for stages in (1, 2)]
    mhz = 2000 / sum(delays)
    assert mxhw.json("synth", *dot, "--clock-mhz", mhz)["configuration"]["stages"] == 2
    mxhw("gen", *dot, "--clock-mhz", mhz, "--name", "n", "-o", "timed")
    mxhw("gen", *dot, "--stages", 2, "--name", "n", "-o", "staged")
    assert (tmp_path / "timed/n.v").read_text() == (tmp_path / "staged/n.v").read_text()


def test_an_impossible_clock_names_its_path(mxhw):
    message = mxhw.error("synth", "scale-span", "--clock-mhz", 5000)
    assert re.search(
        r"impossible: the path from (input|register) \S+ to (register|output) \S+ takes", message
    )
    assert "try --mapping timing" in message


def test_the_table_in_every_format(mxhw, tmp_path):
    options = ["--format", "mxfp4", "--block-size", 1, "--scale-bits", 4]
    shown = mxhw("compare", "scale-pack", "dequant", *options, "-o", "out").stdout
    points = mxhw.json("compare", "scale-pack", "dequant", *options)["points"]
    pack, wires, narrow, wide, widened = points
    assert pack["area"] > wires["area"] == 0
    assert "ratio_to_8_bits" not in pack
    assert narrow["ratio_to_8_bits"] == narrow["area"] / wide["area"]
    assert widened["ratio_to_8_bits"] == widened["area"] / wide["area"]
    assert [point["storage_bits"] for point in (narrow, wide, widened)] == [8, 12, 8]
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out/scales.csv").read_text())))
    assert [float(row["Area"]) for row in rows] == [point["area"] for point in points]
    for text in (shown, (tmp_path / "out/scales.md").read_text()):
        assert all(
            word in text for word in ["overhead", f"{wide['area']:,.0f}", "Library", "Yosys", "OpenSTA"]
        )


def test_rates_follow_from_the_clock(mxhw):
    """Two products a clock, from four 4-bit elements, and a sum of 10 bits."""
    point = mxhw.json("synth", "dot", "--block-size", 2)
    assert point["busy_percent"] == 100
    assert point["gops"] == pytest.approx(4 / point["delay_ns"])
    assert point["gops_per_mm2"] == pytest.approx(point["gops"] / (point["timed_area"] / 1000**2))
    assert point["gbytes_per_s"] == pytest.approx(26 / 8 / point["delay_ns"])


@pytest.mark.parametrize(
    ("options", "last_rows"),
    [
        ("", ["array_mxfp4_s4_exact", "mac_mxfp4_s8_m4_exact", "mac_nvfp4_exact"]),
        ("mac --format mxint8", ["mac_mxint8_s8_truncate"]),
        (
            "mac --format mxfp4 --scale-bits 6 --scale-mantissa 2",
            ["mac_mxfp4_s6_m2_fp32", "mac_mxfp4_s6_m2_exact"],
        ),
        ("quant --format nvfp4 --block-size 32", ["quant_nvfp4_k32_comb"]),
        ("mac --format mxfp4 --format-b nvfp4", ["mac_mxfp4_by_nvfp4_k16_s8_truncate"]),
    ],
)
def test_the_table_takes_mantissas_and_nvfp4(mxhw, options, last_rows):
    names = [line.split()[-1] for line in mxhw("compare", *options.split(), "--list").stdout.splitlines()]
    assert names[-len(last_rows) :] == last_rows


def test_awkward_paths_stay_paths(mxhw, tmp_path):
    folder = tmp_path / AWKWARD
    folder.mkdir()
    library = shutil.copy(GENERIC, folder / f"{AWKWARD}.lib")
    environment = os.environ | {"MXHW_CACHE": str(folder), "TMPDIR": str(folder)}
    point = mxhw.json("synth", *TINY, "--liberty", library, env=environment, cwd=folder)
    assert point["area"] == mxhw.json("synth", *TINY, "--liberty", GENERIC)["area"]
    assert not list(tmp_path.rglob("ran"))


def test_the_cache_follows_the_library_and_survives_damage(mxhw, tmp_path, own_cache, with_fake):
    library = tmp_path / "cells.lib"
    library.write_text(GENERIC.read_text())
    command = ["synth", *TINY, "--liberty", library]
    first = mxhw.json(*command, env=own_cache)
    for entry in (tmp_path / "cache/synth").iterdir():
        entry.write_bytes(entry.read_bytes()[:-3])
    assert mxhw.json(*command, env=own_cache) == first
    library.write_text(re.sub(r"area : (\d+)", r"area : \g<1>0", GENERIC.read_text()))
    larger = mxhw.json(*command, env=own_cache)
    assert larger["area"] == pytest.approx(10 * first["area"], rel=0.05)
    assert mxhw.json(*command, env=with_fake("yosys", "exit 1")) == larger


@pytest.mark.parametrize("tool", ["yosys", "sta"])
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("kill -SEGV $$", "crashed"),
        ("exit 3", "status 3"),
        ("exit 0", "without writing"),
        pytest.param("sleep 99", "time limit", marks=pytest.mark.integration),
    ],
)
def test_a_failing_tool_is_reported_with_its_log(mxhw, with_fake, tool, code, cause):
    limit = 4 if cause == "time limit" else 100
    environment = with_fake(tool, f"echo last words; {code}")
    if tool == "sta":
        mxhw("synth", *TINY, env=with_fake(tool, "exit 1"), status=2)  # Yosys's share is now cached
        environment = with_fake(tool, f"echo last words; {code}")
    message = mxhw.error("synth", *TINY, "--time-limit", limit, env=environment)
    assert f"{tool} " in message
    assert cause in message
    assert Path(re.search(r"\(log: (.*)\)", message)[1]).read_text() == "last words\n"


@pytest.mark.integration
@pytest.mark.parametrize("command", ["synth", "sweep"])
def test_a_long_run_of_a_tool_shows_progress(mxhw, with_fake, command):
    """This OpenSTA never ends, so the line can only come while it runs."""
    arguments = [mxhw.path, command, "dot", "--block-size", "1"]
    with subprocess.Popen(
        arguments, env=with_fake("sta", "sleep 999"), stderr=subprocess.PIPE, text=True
    ) as run:
        line = run.stderr.readline()
        run.terminate()
    assert re.match(r"Synthesising.*: \d+ s so far", line)


def is_running(pid):
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_after_a_signal(mxhw, tmp_path, with_fake, stop):
    pids, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    code = f"trap '' INT TERM; sleep 999 & echo $$ $! >{pids}.new; mv {pids}.new {pids}; wait"
    with subprocess.Popen(
        [mxhw.path, "synth", "dot"],
        env=with_fake("yosys", code) | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as program:
        wait_until(pids.exists)
        program.send_signal(stop)
    assert program.returncode == -stop
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    wait_until(lambda: not any(scratch.iterdir()))


def test_a_missing_tool_names_its_package(mxhw, tmp_path):
    (tmp_path / "yosys").symlink_to(shutil.which("yosys"))
    assert "opensta" in mxhw.error("synth", "dot", env=os.environ | {"PATH": str(tmp_path)})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sweep dot --analysis huge.lib", "huge.lib is too large"),
        ("synth mac --stages 0", "--stages"),
        ("synth dot --clock-mhz 0", "--clock-mhz"),
        ("synth dot --clock-mhz 100 --stages 2", "--stages"),
        ("compare --scale-bits 9", "--scale-bits"),
        (
            "compare --scale-bits 4 --scale-mantissa 4",
            "--scale-mantissa 4 leaves no exponent in --scale-bits 4",
        ),
        ("compare --format nvfp4 --scale-bits 4", "--scale-bits 4 does not go with --format nvfp4"),
        ("synth dot --run-length 0", "--run-length"),
        ("compare --table best", "--table"),
        ("compare --table peer --block-size 4", "fixed"),
        ("compare --json --csv", "--csv"),
        ("compare -o words.lib", "words.lib"),
    ],
)
def test_bad_input(mxhw, tmp_path, arguments, cause):
    (tmp_path / "words.lib").write_text("a library of cells")
    with (tmp_path / "huge.lib").open("w") as sparse:
        sparse.truncate(2**29)
    assert cause in mxhw.error(*arguments.split())
