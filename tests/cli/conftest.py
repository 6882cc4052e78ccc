"""Fixtures for end-to-end tests of the built program."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("MXHW", ROOT / "build" / "mxhw")).resolve()


class Program:
    """Runs mxhw in the test's own folder. Keywords go to subprocess.run. A status of None takes any."""

    path = PROGRAM

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        options = {"cwd": self.folder, "capture_output": True, "text": True} | options
        result = subprocess.run([self.path, *map(str, arguments)], check=False, **options)
        assert status in (None, result.returncode), f"{result.args}\n{result.stdout}\n{result.stderr}"
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def error(self, *arguments, **options):
        """Expects exit status 2, no result and one line of message, which it returns."""
        result = self(*arguments, status=2, **options)
        assert result.stdout == ""
        message = re.sub(r"(?m)^.* so far\b.*\n", "", result.stderr)  # the progress of a slow run
        assert len(message.splitlines()) == 1, result.stderr
        return message


@pytest.fixture
def mxhw(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def shell(tmp_path):
    """Runs a command in the test's folder, and returns all that it printed."""

    def run(command, *, fails=False):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        result = subprocess.run(
            command, shell=True, cwd=tmp_path, env=os.environ | {"PATH": path}, text=True, capture_output=True
        )
        assert (result.returncode != 0) == fails, result.stdout + result.stderr
        # Newer Verilators sign even a clean run.
        return re.sub(r"(?m)^- V.*\n", "", result.stdout + result.stderr)

    return run


@pytest.fixture(scope="session")
def root():
    return ROOT
