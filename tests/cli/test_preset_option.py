"""--preset stands for a list of options."""

import re

import numpy as np
import pytest

TILE = {"scale_bits": 4, "acc": "exact", "rows": 4, "cols": 4, "block_size": 32, "mapping": "timing"}


def listed(mxhw):
    """Each preset's unit and options, as --help shows them."""
    listing = mxhw("gen", "--help").stdout.split("Presets:\n")[1]
    return dict(re.findall(r"^  ([\w-]+): .*\n +(.*)$", listing, re.MULTILINE))


def test_each_preset_is_the_options_that_help_shows(mxhw):
    presets = listed(mxhw)
    assert "tile-mxfp4" in presets
    for name, words in presets.items():
        small = ["--block-size", 2, "-o", name]
        assert mxhw.json("gen", "--preset", name, *small) == mxhw.json("gen", *words.split(), *small)


def test_each_ready_unit_is_a_preset_of_its_name(mxhw, root, tmp_path):
    names = [folder.name for folder in (root / "rtl").glob("*/") if folder.name != "lib"]
    assert names
    for name in names:
        mxhw("gen", "--preset", name, "--name", name, "-o", ".")
        assert (tmp_path / f"{name}.v").read_text() == (root / "rtl" / name / f"{name}.v").read_text()


def test_the_tile(mxhw):
    manifest = mxhw.json("gen", "--preset", "tile-mxfp4", "-o", ".")
    assert manifest["unit"] == "array"
    assert TILE.items() <= manifest["configuration"].items()
    assert manifest["configuration"]["max_blocks"] >= 256


@pytest.mark.parametrize("place", [0, 5])
def test_typed_options_override_it_wherever_they_stand(mxhw, place):
    words = ["--rows", 1, "--clock-gating=false", "--block-size", 2]
    words[place:place] = ["--preset", "tile-mxfp4"]
    configuration = mxhw.json("gen", *words, "-o", ".")["configuration"]
    assert [configuration[key] for key in ("rows", "cols", "clock_gating")] == [1, 4, False]


def test_another_unit_or_command_takes_what_applies_without_a_warning(mxhw, tmp_path):
    result = mxhw("gen", "mac", "--preset", "tile-mxfp4", "--block-size", 2, "-o", ".")
    assert (result.stderr, "mx_mac" in result.stdout) == ("", True)
    np.save(tmp_path / "w.npy", np.ones((1, 32), np.float32))
    assert mxhw.json("encode", "w.npy", "--preset", "tile-mxfp4") == mxhw.json(
        "encode", "w.npy", "--scale-bits", 4
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("gen --preset tile -o .", "tile-mxfp4"),
        ("gen -o .", "UNIT"),
        ("sim all --preset tile-mxfp4", "--preset"),
    ],
)
def test_bad_usage(mxhw, words, cause):
    assert cause in mxhw.error(*words.split())


@pytest.mark.parametrize("command", ["gen", "sim", "synth", "sweep"])
def test_help_leads_with_the_options_that_most_people_need(mxhw, command):
    first = mxhw(command, "--help").stdout.split("Main options:\n")[1].split("More options:\n")[0]
    names = re.findall(r"^  (?:-\w, ?)?(--[\w-]+)", first, re.MULTILINE)
    assert {"--preset", "--format", "--scale-bits", "--acc"} <= set(names)
    assert len(names) <= 14
