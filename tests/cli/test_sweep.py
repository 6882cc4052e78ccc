"""mxhw sweep: its points, its engines and its page."""

import csv
import json
import shutil
import subprocess
import uuid

import numpy as np
import pytest
from browser import open_page
from conftest import ROOT
from slurm import one_node_slurm
from tools import AWKWARD, wait_until, with_tool

GENERIC = ROOT / "synth/flow/generic.lib"
PACKS = ["scale-pack", "--scale-bits", "3,4,5"]
MACS = ["mac", "--block-size", 2, "--max-blocks", 4, "--scale-bits", "2..4", "--acc", "exact,truncate"]


def figures(report):
    return [(point["area"], point["delay_ns"]) for point in report["points"]]


@pytest.fixture
def with_yosys(tmp_path):
    """An environment whose Yosys runs the given shell code first. No cache has seen its version."""
    version = uuid.uuid4()

    def environment(first):
        told = f'[ "$1" != -V ] || exec echo Yosys {version}'
        return with_tool(tmp_path, "yosys", f'{told}\n{first}\nexec {shutil.which("yosys")} "$@"')

    return environment


def test_points_come_in_order_and_equal_single_runs(mxhw):
    report = mxhw.json("sweep", "scale-pack", "--scale-bits", "5,3,4")
    singles = [mxhw.json("synth", "scale-pack", "--scale-bits", bits) for bits in (5, 3, 4)]
    assert figures(report) == figures({"points": singles})
    assert all(point["vectors"] > 100 for point in report["points"])


def test_a_file_gives_the_same_points_and_typed_options_win(mxhw, tmp_path):
    (tmp_path / "space").write_bytes(b"\xef\xbb\xbf# widths\r\n\r\nscale-bits = 3..5\r\nstages = 7\r\n")
    assert mxhw.json("sweep", "scale-pack", "--file", "space", "--stages", 1) == mxhw.json("sweep", *PACKS)


def test_a_preset_gives_the_unit_and_yields_to_the_file(mxhw, tmp_path):
    (tmp_path / "space").write_text("rows = 1, 2")
    mxhw(
        "sweep",
        "--preset",
        "tile-mxfp4",
        "--file",
        "space",
        "--clock-mhz",
        100,
        "--cols",
        2,
        "--emit",
        "jobs",
    )
    points = json.loads((tmp_path / "jobs/plan.json").read_text())["points"]
    shapes = [(p["unit"], *map(p["configuration"].get, ("rows", "cols", "scale_bits"))) for p in points]
    assert shapes == [("array", 1, 2, 4), ("array", 2, 2, 4)]


def test_a_switch_and_a_repeated_option_are_lists_too(mxhw):
    report = mxhw.json("sweep", "scale-pack", "--scale-bits", 3, "--scale-bits", 4, "--scale-nan=false,true")
    values = [
        (point["configuration"]["scale_bits"], point["configuration"]["scale_nan"])
        for point in report["points"]
    ]
    assert values == [(3, False), (3, True), (4, False), (4, True)]


def test_an_option_that_changes_nothing_is_named(mxhw):
    assert mxhw.json("sweep", *PACKS, "--acc", "fp32,exact")["notes"] == ["--acc does not change scale-pack."]


def test_a_failed_point_keeps_its_log_and_a_second_run_does_only_that_one(mxhw, tmp_path, with_yosys):
    crash_on_4_bits = "if [ -e scale_pack_s4.v ]; then echo last words; kill -SEGV $$; fi"
    environment = with_yosys(crash_on_4_bits)
    three, four, five = mxhw.json("sweep", *PACKS, env=environment, status=1)["points"]
    assert three["area"] > 0 and five["area"] > 0
    assert (four["area"], four["log"]) == (None, "last words\n")
    assert "crashed" in four["error"]

    runs = tmp_path / "runs"
    environment = with_yosys(f"cat *.v | grep -o 'scale_pack_s[0-9]' >>{runs}")
    for designs in ({"scale_pack_s4"}, set()):
        runs.write_text("")
        mxhw("sweep", *PACKS, env=environment)
        assert set(runs.read_text().split()) == designs


def test_an_impossible_point_fails_alone(mxhw):
    none, one = mxhw.json("sweep", "scale-span", "--stages", "0,1", status=1)["points"]
    assert "--stages 1 or more" in none["error"]
    assert one["area"] > 0


@pytest.mark.integration
def test_clocks_are_an_axis(mxhw):
    slow, fast = mxhw.json("sweep", "dot", "--block-size", 8, "--clock-mhz", "50,300", "--liberty", GENERIC)[
        "points"
    ]
    assert slow["configuration"]["stages"] == 1 < fast["configuration"]["stages"]
    assert fast["delay_ns"] <= 1000 / 300


@pytest.mark.integration
def test_an_engine_is_swept_over_its_bus_and_buffers(mxhw, tmp_path):
    tile = [
        "--rows",
        1,
        "--cols",
        1,
        "--block-size",
        2,
        "--scale-bits",
        2,
        "--acc",
        "exact",
        "--max-blocks",
        4,
    ]
    engine = ["engine", *tile, "--liberty", GENERIC]
    (tmp_path / "space").write_text(
        "[Small]\nbus-bits 32\nbuffer-bytes 300\n[Large]\nbus-bits 64\nbuffer-bytes 600"
    )
    report = mxhw.json("sweep", *engine, "--file", "space", "-o", "report")
    small, large = report["points"]
    alone = mxhw.json("synth", *engine, "--bus-bits", 32, "--buffer-bytes", 300)
    assert all(small[key] == alone[key] for key in ("area", "delay_ns", "gops_per_mm2", "parts", "job"))
    assert small["vectors"] > 0 and large["memory_bits"] > small["memory_bits"]
    assert "--bus-bits 64 --buffer-bytes 600" in large["command"]

    mxhw("sweep", *engine, "--file", "space", "--emit", "jobs")
    subprocess.run(["sh", tmp_path / "jobs/jobs.txt"], check=True)
    assert mxhw.json("sweep", "--collect", "jobs") == report


@pytest.mark.integration
def test_a_difference_within_the_noise_is_none(mxhw):
    points = mxhw.json("sweep", "dot", "--block-size", "2,2,8", "--noise", 2)["points"]
    assert [point["no_difference_from"] for point in points] == [[2], [1], []]


@pytest.mark.integration
def test_gnu_parallel_with_two_jobs_on_each_point(mxhw, tmp_path, with_yosys):
    environment = with_yosys("") | {"PARALLEL_HOME": str(tmp_path)}
    lines = mxhw("sweep", *PACKS, "--emit", AWKWARD, env=environment).stdout.splitlines()
    waiting = mxhw.json("sweep", "--collect", AWKWARD, status=1)["points"]
    assert [point["error"] for point in waiting] == ["its job has not started"] * 3

    command = next(line for line in lines if line.startswith("parallel"))
    engines = [subprocess.Popen(command, shell=True, env=environment, cwd=tmp_path) for _ in range(2)]
    assert [engine.wait() for engine in engines] == [0, 0]
    collected = mxhw.json("sweep", "--collect", AWKWARD, env={"PATH": ""})
    assert figures(collected) == figures(mxhw.json("sweep", *PACKS))
    assert not list(tmp_path.rglob("ran"))

    mxhw("sweep", "scale-pack", "--scale-bits", 2, "--emit", AWKWARD)
    assert figures(mxhw.json("sweep", "--collect", AWKWARD, status=1)) == [(None, None)]


@pytest.mark.integration
def test_slurm_with_a_job_that_is_killed(mxhw, tmp_path, with_yosys):
    mxhw("sweep", *PACKS, "--emit", AWKWARD, env=with_yosys(""))
    script, stuck = tmp_path / AWKWARD / "slurm.sh", tmp_path / "stuck"
    hang_on_4_bits = with_yosys(f"if [ -e scale_pack_s4.v ]; then touch {stuck}; sleep 999; fi")
    with one_node_slurm() as slurm:
        job = slurm("sbatch", "--parsable", script, env=hang_on_4_bits)
        wait_until(stuck.exists)
        slurm("scancel", f"{job}_2")
        wait_until(lambda: not slurm("squeue", "--noheader"))
        three, four, five = mxhw.json("sweep", "--collect", AWKWARD, status=1)["points"]
        assert three["area"] > 0 and five["area"] > 0
        assert "killed" in four["error"]
        assert "Point 2" in four["log"]

        for _ in range(2):  # both write the missing point
            slurm("sbatch", "--array=2", script, env=with_yosys("sleep 1"))
        wait_until(lambda: not slurm("squeue", "--noheader"))
    assert figures(mxhw.json("sweep", "--collect", AWKWARD)) == figures(mxhw.json("sweep", *PACKS))
    assert not list(tmp_path.rglob("ran"))


def test_a_node_with_other_tools_fails_its_point(mxhw, tmp_path, with_yosys):
    mxhw("sweep", "scale-pack", "--emit", "jobs")
    assert subprocess.run(["sh", tmp_path / "jobs/jobs.txt"], env=with_yosys(""), check=False).returncode == 1
    assert "not the plan's" in mxhw.json("sweep", "--collect", "jobs", status=1)["points"][0]["error"]


def analyse(mxhw, tmp_path, *options):
    """Weights whose scales span 6 codes, so 3 bits, and activations that span 12, so 4."""
    for name, span in (("w", 6), ("a", 12)):
        np.save(tmp_path / f"{name}.npy", np.outer(2.0 ** np.arange(span), [1.0, 0.7]))
    (tmp_path / "model.json").write_text(
        mxhw("analyze", "w.npy", "--block-size", 2, "--json", *options).stdout
    )


def test_the_caveats_of_an_analysis_stand_beside_the_advice(mxhw, tmp_path):
    """The analysis is one that release 0.1.0 wrote."""
    shutil.copy(ROOT / "tests/cli/release_0_1/analysis.json", tmp_path / "model.json")
    shown = mxhw(
        "sweep",
        "dequant",
        "--block-size",
        2,
        "--scale-bits",
        "3,4",
        "--analysis",
        "model.json",
        "-o",
        "report",
    ).stdout
    for text in (shown, (tmp_path / "report/sweep.html").read_text()):
        assert "E8M0 on the weights and activations analysed is point 2" in text
        assert "lower bound" in text


def cheapest(report):
    chosen = [point["configuration"] for point in report["points"] if point["cheapest_lossless"]]
    return [(options["acc"], options["scale_bits"]) for options in chosen]


@pytest.mark.integration
def test_the_cheapest_design_with_the_same_values_as_e8m0(mxhw, tmp_path):
    analyse(mxhw, tmp_path)
    report = mxhw.json("sweep", *MACS, "--analysis", "model.json")
    assert cheapest(report) == [("exact", 3)]
    assert any("No activations were analysed" in note for note in report["notes"])

    analyse(mxhw, tmp_path, "--activations", "a.npy")
    report = mxhw.json("sweep", *MACS, "--analysis", "model.json")
    assert cheapest(report) == [("exact", 4)]
    assert not any("No activations" in note for note in report["notes"])

    other_size = mxhw.json("sweep", "dequant", "--block-size", 1, "--analysis", "model.json")
    assert not other_size["points"][0]["cheapest_lossless"]
    assert any("block size was not analysed" in note for note in other_size["notes"])


@pytest.mark.integration
@pytest.mark.parametrize(
    ("row", "axis", "option", "wanted"),
    [
        ([1.0] * 7, "--max-blocks=3,4", "max_blocks", 4),
        ([1.0, np.nan], "--scale-nan=false,true", "scale_nan", True),
    ],
)
def test_a_long_row_or_a_nan_rules_a_design_out(mxhw, tmp_path, row, axis, option, wanted):
    np.save(tmp_path / "w.npy", [row])
    (tmp_path / "model.json").write_text(mxhw("analyze", "w.npy", "--block-size", 2, "--json").stdout)
    (tmp_path / "space").write_text(f"{axis}\nblock-size 2\nscale-bits 2\nacc exact")
    points = mxhw.json("sweep", "mac", "--file", "space", "--analysis", "model.json")["points"]
    assert [point["configuration"][option] for point in points if point["cheapest_lossless"]] == [wanted]


@pytest.mark.integration
def test_the_page_in_a_browser(mxhw, tmp_path):
    analyse(mxhw, tmp_path, "--activations", "a.npy", "--errors")
    mxhw("sweep", *MACS, "--analysis", "model.json", "-o", "report")
    points = json.loads((tmp_path / "report/sweep.json").read_text())["points"]
    with (tmp_path / "report/sweep.csv").open() as table:
        assert [row["Command"] for row in csv.DictReader(table)] == [point["command"] for point in points]
    for point in points:
        beaten = any(
            other["area"] < point["area"] and other["delay_ns"] <= point["delay_ns"] for other in points
        )
        assert point["pareto"] != beaten

    with open_page(tmp_path / "report/sweep.html") as page:
        text = page.inner_text("body")
        for words in [
            "Area against scale bits",
            "Pareto front",
            "Where the area goes",
            "Error of the activations",
        ]:
            assert words in text
        assert "the same values as E8M0 on the weights and activations analysed is point 5: mxhw gen" in text
        assert "loses nothing" not in text
        figure = page.locator("figure", has_text="Area against scale bits")
        assert figure.locator(".mark").count() == len(points)
        figure.locator(".mark").first.hover()
        command = figure.locator("figcaption").inner_text().splitlines()[-1]
    assert command == points[0]["command"]
    mxhw(*command.split()[1:])
    assert (tmp_path / points[0]["name"] / f"{points[0]['name']}.v").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "unit"),
        ("mac --scale-bits 4,9", "--scale-bits"),
        ("mac --scale-bits 8..2", "rising range"),
        ("mac --stages 0", "--stages"),
        ("mac --format nvfp4 --scale-bits 4", "--format nvfp4"),
        ("mac --clock-mhz 100 --stages 2", "--stages"),
        ("mac --block-size 1..256 --stages 1..64", "10000 points"),
        ("mac --file missing", "missing"),
        ("mac --file .", "cannot read"),
        ("mac --file /dev/zero", "too large"),
        ("mac --file other.json", "other.json, line 1"),
        ("mac --analysis other.json", "other.json is not the output of mxhw analyze"),
        ("--collect nowhere", "nowhere"),
        ("--collect . --scale-bits 4", "--scale-bits"),
        ("mac --emit jobs -o report", "--collect"),
    ],
)
def test_bad_input(mxhw, tmp_path, arguments, cause):
    (tmp_path / "other.json").write_text('{"points": []}')
    assert cause in mxhw.error("sweep", *arguments.split())
