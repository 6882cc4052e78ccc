"""The tutorial's commands run, and print what it says that they do."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("MXHW", ROOT / "build" / "mxhw")).resolve()


def blocks(language):
    text = (ROOT / "docs" / "guides" / "tutorial.md").read_text()
    text = text.partition("## 7.")[0]  # that step needs torch, so tests/eval runs it
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def test_make_knows_the_first_step(tmp_path):
    command = [*blocks("sh")[0].split(), "--dry-run", f"BUILD={tmp_path}/build", f"VENV={tmp_path}/venv"]
    planned = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "cmake --build" in planned
    assert "requirements-hub.txt" in planned


@pytest.mark.integration
def test_the_other_steps_run(tmp_path):
    """In a stand-in for a checkout in which the first step has been taken."""
    for name, target in {"build": PROGRAM.parent, ".venv": sys.prefix, "scripts": ROOT / "scripts"}.items():
        (tmp_path / name).symlink_to(target)
    result = subprocess.run(
        ["bash", "-euc", "".join(blocks("sh")[1:])],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    quoted = "".join(blocks("text")).splitlines()
    assert len(quoted) > 5
    assert [line for line in quoted if line not in result.stdout] == []
