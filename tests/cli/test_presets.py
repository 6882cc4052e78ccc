"""rtl/ is what the generator writes, and every preset is clean under the linters and has not grown."""

import hashlib
import json
import re
import subprocess
import sys

import pytest
from conftest import PROGRAM, ROOT

RTL = ROOT / "rtl"
AREAS = json.loads((RTL / "areas.json").read_text())
CEILINGS = json.loads((RTL / "ceilings.json").read_text())
READY = sorted(folder.name for folder in RTL.glob("*/") if (folder / f"{folder.name}.v").exists())
NAND_AREA = 24  # in osu018


def write_presets(folder, option):
    subprocess.run([sys.executable, ROOT / "scripts/presets.py", PROGRAM, folder, option], check=True)
    return folder


@pytest.fixture(scope="module")
def all_presets(tmp_path_factory):
    return write_presets(tmp_path_factory.mktemp("presets"), "--all")


def files_in(folder, units):
    return {f"{unit}/{file.name}": file.read_bytes() for unit in units for file in (folder / unit).iterdir()}


def test_the_ready_units_are_current(tmp_path):
    units = sorted(folder.name for folder in write_presets(tmp_path, "--verilog-only").iterdir())
    assert units == READY, "run make presets"
    fresh, stored = files_in(tmp_path, units), files_in(RTL, units)
    assert not [name for name in fresh | stored if fresh.get(name) != stored.get(name)], "run make presets"


def test_the_index_gives_each_unit_with_its_area_and_command(mxhw):
    pattern = r"^\| \[(\w+)\]\(\1\) \| [^|]+ \| ([\d,]+) \| \d+ \| `(.*)` \|$"
    rows = re.findall(pattern, (RTL / "README.md").read_text(), re.MULTILINE)
    assert {name: area for name, area, _ in rows} == {name: f"{AREAS[name]['area']:,.0f}" for name in READY}
    assert [row[2] for row in rows] == mxhw("compare", "--table", "ready", "--list").stdout.splitlines()


def test_every_preset_was_measured_as_it_is_and_is_within_its_ceiling(all_presets):
    assert {folder.name for folder in all_presets.iterdir()} == set(CEILINGS)
    for name, ceiling in CEILINGS.items():
        verilog = b"".join(file.read_bytes() for file in sorted((all_presets / name).glob("*.v")))
        assert AREAS[name]["sha256"] == hashlib.sha256(verilog).hexdigest(), f"{name}: run make presets"
        assert AREAS[name]["area"] <= ceiling, name


@pytest.mark.integration
def test_every_preset_is_clean(all_presets):
    for name in CEILINGS:
        folder = all_presets / name
        sources = sorted(file.name for file in folder.glob("*.v"))
        for linter in (
            ["iverilog", "-g2005", "-Wall", "-t", "null", "-s", name],
            ["yosys", "-q", "-p", f"hierarchy -check -top {name}; proc; check -assert"],
            ["verilator", "--lint-only", "-Wall"],
        ):
            result = subprocess.run(
                [*linter, *sources], cwd=folder, capture_output=True, text=True, check=False
            )
            assert (result.returncode, result.stdout + result.stderr) == (0, ""), name


@pytest.mark.parametrize(
    "rows",
    [
        "compare scale-pack scale-unpack",
        pytest.param("compare scale-span", marks=pytest.mark.integration),
        pytest.param("synth mac --scale-bits 4 --acc exact", marks=pytest.mark.integration),
    ],
)
def test_the_flow_still_gives_the_recorded_areas(mxhw, rows):
    """A sample, as all of them take as long as make synth. Without osu018, only the gate counts compare."""
    report = mxhw.json(*rows.split())
    for point in report.get("points", [report]):
        recorded = AREAS[point["name"]]["area"]
        if report["library"] == "osu018_stdcells":
            assert point["area"] == recorded
        else:
            assert point["gate_equivalents"] == pytest.approx(recorded / NAND_AREA, rel=0.3)
