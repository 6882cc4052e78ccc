"""Whatever `mxhw gen` accepts, it generates, and Verilator finds nothing to say of it."""

import random
import re
import subprocess
from functools import partial

import pytest

# The greatest values to draw where the help's own would make a design that takes seconds to lint.
CAPS = {"block-size": 9, "rows": 3, "cols": 3, "ports": 4, "interleave": 3}
COMMANDS_OWN = [
    "name",
    "package",
    "clock-mhz",
    "sram",
    "preset",
    "systemc",
    "json",
    "liberty",
    "add-liberty",
    "time-limit",
]


def read_help(mxhw):
    """The units, and the values to try for each configuration option. A switch has None."""
    text = mxhw("gen", "--help").stdout
    units = re.findall(r"[\w-]+", re.search(r"One of (.*?);", text, re.DOTALL)[1])
    options = {}
    for entry in re.findall(r"^  --(.*)", text, re.MULTILINE):
        if entry.split()[0].partition("=")[0] in COMMANDS_OWN:
            continue
        name, kind, meaning = re.match(
            r"([\w-]+)(?: (N|WORD)\b\S*)?\s+(.*)", " ".join(entry.split())
        ).groups()
        if kind is None:
            options[name] = [None]
        elif name.endswith("-b"):
            options[name] = options[name.removesuffix("-b")]
        elif kind == "WORD":
            options[name] = re.split(", | or ", meaning.rsplit(": ", 1)[1])
        else:
            ends = re.search(r"(\d+) to (\d+)", meaning)
            least, greatest = map(int, ends.groups()) if ends else (0, 1024)
            greatest = CAPS.get(name, greatest)
            options[name] = sorted({*range(least, min(greatest, 8) + 1), greatest})
    return units, options


def options_of(mxhw, unit):
    return {key.replace("_", "-") for key in mxhw.json("gen", unit, "-o", unit)["configuration"]}


def test_the_help_gives_every_option_of_the_manifests(mxhw):
    units, options = read_help(mxhw)
    assert set(options) == set().union(*(options_of(mxhw, unit) for unit in units))


def draw(generator, options, own):
    """Most of the unit's own options and a few others. Half of all numbers are the least: a corner."""
    words = []
    for name, values in options.items():
        if name == "block-size" or generator.random() < (0.6 if name in own else 0.1):
            is_least = isinstance(values[0], int) and generator.random() < 0.5
            value = values[0] if is_least else generator.choice(values)
            words += [f"--{name}"] if value is None else [f"--{name}", str(value)]
    return words


def generate_some(mxhw, unit, draw_words):
    """Draws until a command is accepted, and returns it."""
    for _ in range(1000):
        command = ["gen", unit, *draw_words(), "--name", "unit", "-o", "."]
        result = subprocess.run([mxhw.path, *command], cwd=mxhw.folder, capture_output=True, text=True)
        if result.returncode == 0:
            return command
        # A refusal is the user's to mend, so it names an option that they typed.
        named = re.findall(r"--[\w-]+", result.stderr.splitlines()[-1])
        assert result.returncode == 2 and set(named) & set(command), f"{' '.join(command)}\n{result.stderr}"
    pytest.fail(f"no draw was accepted for {unit}")


@pytest.mark.parametrize(
    ("seed", "lint_every", "extras"),
    [(1, 6, []), pytest.param(2, 3, ["--package", "--systemc"], marks=pytest.mark.integration)],
    ids=["quick", "packaged"],
)
def test_whatever_is_accepted_generates_and_lints(mxhw, tmp_path, seed, lint_every, extras):
    """Generating is cheap beside linting, so more designs are generated than linted."""
    units, options = read_help(mxhw)
    generator = random.Random(seed)
    units.remove("engine")  # which takes seconds to lint; `make verify-engines` draws those
    for unit in units:
        own = options_of(mxhw, unit)
        for number in range(3 * len(own)):
            command = generate_some(mxhw, unit, partial(draw, generator, options, own))
            if number % lint_every == 0:
                if extras:
                    mxhw(*command, *extras)
                lint = ["verilator", "--lint-only", "-Wall", "-f", "unit.f", *["unit_axis.v"] * bool(extras)]
                result = subprocess.run(lint, cwd=tmp_path, capture_output=True, text=True)
                assert (result.returncode, result.stderr) == (0, ""), " ".join(command)
