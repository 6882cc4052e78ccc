"""What every subcommand has in common."""

import re
import shlex
import subprocess

import pytest
from tools import with_tool


def subcommands(mxhw):
    listing = re.split("Subcommands:\n", mxhw("--help").stdout, flags=re.IGNORECASE)[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def test_version(mxhw):
    assert re.fullmatch(r"mxhw \d+\.\d+\.\d+\n", mxhw("--version").stdout)


def test_each_help_has_an_example_that_uses_its_own_options(mxhw):
    names = subcommands(mxhw)
    assert {"analyze", "compare", "decode", "encode", "explain", "gen", "sim", "sweep", "synth"} <= set(names)
    for name in names:
        options, example = mxhw(name, "--help").stdout.split("Example:\n")
        own = [line for line in example.splitlines() if line.startswith(f"  mxhw {name}")]
        assert own, name
        for word in shlex.split(" ".join(own)):
            is_option = word.startswith("--") and " " not in word  # and not eval's quoted configuration
            assert not is_option or word.split("=")[0] in options, (name, word)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "no command"),
        (["generate"], "'generate'"),
        (["gen", "mac"], "--output"),
        (["gen", "adder", "-o", "out"], "'adder'"),
        (["gen", "mac", "-o", "out", "--colour"], "--colour"),
        (["gen", "mac", "-o", "out", "--stages"], "--stages"),
        (["gen", "mac", "-o", "out", "--stages", "-.5"], "'-.5'"),
        (["gen", "mac", "-o", "out", "--scale-bits", "9"], "--scale-bits"),
        (["gen", "mac", "-o", "out", "--format", "two\nlines"], "--format"),
        (["gen", "mac", "-o", ""], "--output"),
    ],
)
def test_bad_usage_gets_one_line_and_writes_nothing(mxhw, tmp_path, words, cause):
    assert cause in mxhw.error(*words)
    assert not list(tmp_path.iterdir())


def test_a_failed_write_to_standard_output_is_an_error(mxhw):
    with open("/dev/full", "w") as full:
        result = mxhw("--version", status=2, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert "standard output" in result.stderr


@pytest.mark.parametrize(
    ("command", "tool", "banner", "least"),
    [
        ("sim", "verilator", "Verilator 4.038 2020-07-11 rev v4.036-114-g0cd4a57ad", "Verilator 5.006"),
        ("synth", "yosys", "Yosys 0.9 (git sha1 1979e0b)", "Yosys 0.23"),
        ("synth", "sta", "2.0.9", "OpenSTA 2.0.17"),
    ],
)
def test_a_tool_that_is_too_old_is_named(mxhw, tmp_path, root, command, tool, banner, least):
    message = mxhw.error(command, "scale-pack", env=with_tool(tmp_path, tool, f"echo '{banner}'"))
    assert f"is too old: mxhw needs {least} or later" in message
    assert "| {} | {} |".format(*least.split()) in (root / "docs/reference/build.md").read_text()
