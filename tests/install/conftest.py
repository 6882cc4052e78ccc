"""Fixtures for what is tried from an installation, outside the checkout."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MXHW", ROOT / "build" / "mxhw")).resolve().parent


@pytest.fixture(scope="session")
def checkout():
    return ROOT


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The build, installed with its Python package and then moved."""
    folder = tmp_path_factory.mktemp("install")
    install = ["cmake", "--install", BUILD, "--prefix"]
    subprocess.run([*install, folder / "first"], check=True)
    subprocess.run([*install, folder / "first" / "python", "--component", "python"], check=True)
    return (folder / "first").rename(folder / "prefix")


@pytest.fixture(scope="session")
def mxhw(prefix):
    """The Python package."""
    sys.path.insert(0, str(prefix / "python"))
    return importlib.import_module("mxhw")


@pytest.fixture
def shell(tmp_path):
    """Runs a command in the test's own folder, with these variables added, and returns its output."""

    def run(command, *, fails=False, **variables):
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        result = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, text=True, capture_output=True
        )
        assert (result.returncode != 0) == fails, result.stdout + result.stderr
        return result.stdout

    return run


@pytest.fixture
def user(shell, prefix):
    """The same, for a user who has set the installation's paths."""
    variables = {
        "PATH": os.pathsep.join([str(prefix / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "CMAKE_PREFIX_PATH": prefix,
        "PKG_CONFIG_PATH": next(prefix.rglob("pkgconfig")),
        "PYTHONPATH": prefix / "python",
        "EXAMPLES": prefix / "share" / "doc" / "mxhw" / "examples",
    }
    return lambda command, **options: shell(command, **variables, **options)
