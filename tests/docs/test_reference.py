"""The reference and the changelog describe the program that is built."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("MXHW", ROOT / "build" / "mxhw")).resolve()
REFERENCE = ROOT / "docs" / "reference"
OPTION = r"(?<![\w-])--[a-z][a-z-]*"
# The pages that together describe each command, beside the configuration's and the conventions.
PAGES = {
    "analyze": ["analyze"],
    "explain": ["analyze"],
    "eval": ["eval"],
    "tune": ["tune"],
    "compile": ["compile", "synth"],
    "run": ["compile"],
    "encode": ["encode"],
    "decode": ["encode"],
    "gen": ["gen"],
    "sim": ["sim", "gen"],
    "synth": ["synth"],
    "compare": ["synth"],
    "sweep": ["sweep", "synth", "compile"],
}


def mxhw(*arguments):
    return subprocess.check_output([PROGRAM, *arguments], text=True)


def page(name):
    return (REFERENCE / f"{name}.md").read_text()


def options_in_help(command):
    return set(re.findall(rf"^ +(?:-\w, ?)?({OPTION})", mxhw(command, "--help"), re.MULTILINE))


def options_in_tables(name):
    first_cells = re.findall(r"^\| (`-.*?) \|", page(name), re.MULTILINE)
    return set(re.findall(OPTION, " ".join(first_cells)))


def test_the_reference_lists_the_programs_commands():
    commands = set(re.findall(r"^  ([a-z]+)  ", mxhw("--help"), re.MULTILINE))
    assert set(re.findall(r"^\| \[`mxhw (\w+)", page("commands"), re.MULTILINE)) == commands == set(PAGES)


@pytest.mark.parametrize("command", PAGES)
def test_a_commands_pages_name_all_its_options(command):
    text = "".join(page(name) for name in [*PAGES[command], "configuration", "commands"])
    options = options_in_help(command)
    assert "--help" in options
    assert options - set(re.findall(OPTION, text)) == set()


@pytest.mark.parametrize("name", sorted({pages[0] for pages in PAGES.values()} | {"configuration"}))
def test_a_pages_tables_list_only_options_that_exist(name):
    commands = [command for command, pages in PAGES.items() if pages[0] == name] or ["gen"]
    listed = options_in_tables(name)
    assert listed
    assert listed - {option for command in commands for option in options_in_help(command)} == set()


def test_the_reference_gives_each_presets_options():
    in_help = re.findall(r"^  (\S+): .*\n +(.*)", mxhw("gen", "--help").split("Presets:")[1], re.MULTILINE)
    listed = re.findall(
        r"^\| `(.*)` \| `(.*)` \|", page("configuration").split("## Presets")[1], re.MULTILINE
    )
    assert listed == in_help != []


def test_the_table_of_registers_is_the_data_sheets(tmp_path):
    """After a change to the register map, copy the table from this engine's data sheet."""
    mxhw("gen", "engine", "--format=mxfp4+mxfp8", "--block-size=2", "--package", "--name=e", "-o", tmp_path)
    table = re.compile(r"^\| Offset .*?\n\n", re.DOTALL | re.MULTILINE)
    assert table.search(page("engine"))[0] == table.search((tmp_path / "e.md").read_text())[0]


def test_the_changelog_starts_with_the_programs_version():
    first = re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    assert mxhw("--version") == f"mxhw {first}\n"
