"""Every target that `make help` lists installs a tool before it calls it, on a machine that has none."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# What a line of a recipe shows, and the Debian or Python package that it then needs.
NEEDS = {
    r"^cmake ": "cmake",
    r"-DMXHW_TESTS=ON": "catch2",
    r"-DMXHW_TESTS=ON(?!.*INTEGRATION_TESTS=OFF)|--libs systemc": "libsystemc-dev",
    r"^cpack ": "dpkg-dev",
    r"\bverilator -|/mxhw sim ": "verilator",
    r"/mxhw (synth|compare|sweep) ": "yosys",
    r"^riscv64": "gcc-riscv64-unknown-elf",
    r"clang-format": "clang-format",
    r"clang-tidy": "clang-tidy",
    r"^shellcheck": "shellcheck",
    r"-m pytest": "pytest",
    r"-m ruff": "ruff",
    r"-m mypy|-m slow tests/install": "mypy",
    r"-m slow tests/install|in-debian13": "git",
    r"python scripts/fetch_model": "huggingface_hub",
    r"python scripts/(replicate|round_trip|engine_mlp|eval_table)|-m torch": "transformers",
}


def make(*words):
    environment = {"PATH": os.environ["PATH"]}
    return subprocess.run(
        ["make", *words], cwd=ROOT, env=environment, check=True, text=True, stdout=subprocess.PIPE
    ).stdout


def packages_in(file):
    return set(re.findall(r"^[\w+-]+", (ROOT / file).read_text(), re.MULTILINE))


def unmet(recipe):
    installed = set()
    for line in recipe.replace("\\\n", " ").splitlines():
        for file in re.findall(r"mk/packages/\S+\.txt", line):
            installed |= packages_in(file)
        needed = {package for sign, package in NEEDS.items() if re.search(sign, line)}
        yield from needed - installed


def test_each_listed_target_installs_what_it_calls(tmp_path):
    targets = [line.split()[0] for line in make("--no-print-directory", "help").splitlines()]
    assert {"build", "fuzz", "test-packaging"} <= set(targets)
    fresh = ["--dry-run", f"BUILD={tmp_path}/build", f"VENV={tmp_path}/venv"]
    lacking = {target: sorted(unmet(make(*fresh, target))) for target in targets}
    assert {target: packages for target, packages in lacking.items() if packages} == {}


@pytest.mark.parametrize("order", [1, -1])
def test_a_package_counts_only_once_it_is_installed(order):
    lines = ["cmake -S .", "scripts/need-packages mk/packages/build.txt"][::order]
    assert list(unmet("\n".join(lines))) == (["cmake"] if order == 1 else [])


def test_mypy_has_or_ignores_every_package_that_the_sources_import():
    folders = [top for top in ROOT.glob("*/") if not re.match(r"[.]|build|tests$|dist$", top.name)]
    files = [file for top in folders for file in top.rglob("*.py")]
    imported = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_text()))):
        if isinstance(node, ast.Import):
            imported |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            imported.add(node.module.partition(".")[0])
    ignored = set(re.findall(r'"(\w+)\.\*"', (ROOT / "pyproject.toml").read_text()))
    installed = packages_in("mk/packages/requirements-lint.txt")
    own = {"mxhw", *(file.stem for file in files)}
    others = imported - own - ignored - sys.stdlib_module_names
    assert {name.removesuffix("_tools") for name in others} <= installed
