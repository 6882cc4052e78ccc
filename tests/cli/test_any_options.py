"""Whatever `mxhw gen` accepts, it generates, and Verilator finds nothing to say of it."""

import random
import re
import subprocess

import pytest

# The greatest values to draw where the help's own would make a design that takes seconds to lint.
CAPS = {"block-size": 9, "rows": 3, "cols": 3, "ports": 4, "interleave": 3}


def read_help(mxhw):
    """The units, and the values to try for each configuration option. A switch has None."""
    text = mxhw("gen", "--help").stdout
    units = re.findall(r"[\w-]+", re.search(r"One of (.*?)\n\n", text, re.DOTALL)[1])
    section = re.search(r"Configuration:\n(.*?)\n\n", text, re.DOTALL | re.IGNORECASE)[1]
    options = {}
    for entry in re.split(r"^ +--", section, flags=re.MULTILINE)[1:]:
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


def test_the_help_gives_every_option_of_the_manifests(mxhw):
    units, options = read_help(mxhw)
    keys = {key for unit in units for key in mxhw.json("gen", unit, "-o", unit)["configuration"]}
    assert {name.replace("-", "_") for name in options} == keys


def draw(generator, options):
    """Half of the options, and always a small block. Small numbers, the corners, are the likelier."""
    words = []
    for name, values in options.items():
        if name == "block-size" or generator.random() < 0.5:
            value = generator.choice(values + values[:2] * 2 * isinstance(values[0], int))
            words += [f"--{name}"] if value is None else [f"--{name}", str(value)]
    return words


@pytest.mark.parametrize(
    ("seed", "rounds"), [(1, 8), pytest.param(2, 25, marks=pytest.mark.integration)], ids=["quick", "long"]
)
def test_whatever_is_accepted_generates_and_lints(mxhw, tmp_path, seed, rounds):
    units, options = read_help(mxhw)
    generator = random.Random(seed)
    for unit in units * rounds:
        for _ in range(1000):
            command = ["gen", unit, *draw(generator, options), "--name", "unit", "-o", "."]
            result = subprocess.run([mxhw.path, *command], cwd=tmp_path, capture_output=True, text=True)
            if result.returncode == 0:
                break
            # A refusal is the user's to mend, so it names an option that they typed.
            refusal = result.stderr.splitlines()[-1]
            assert result.returncode == 2, command
            assert set(re.findall(r"--[\w-]+", refusal)) & set(command), (command, refusal)
        else:
            pytest.fail(f"no draw was accepted for {unit}")
        lint = subprocess.run(
            ["verilator", "--lint-only", "-Wall", "-f", "unit.f"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert (lint.returncode, lint.stderr) == (0, ""), " ".join(command)
