"""How a sweep uses mxhw eval. A script stands in for torch here; tests/eval runs the real thing."""

import json
import os
import subprocess
import sys

import pytest
from tools import AWKWARD

# Of two designs, the narrower is the smaller and loses more.
EVAL = """
import json, sys
configs = [word.removeprefix("--config=") for word in sys.argv if word.startswith("--config=")]
with open({calls!r}, "a") as calls:
    print(json.dumps(configs), file=calls)
print("progress", file=sys.stderr)
if sys.argv[-1] == "missing" or any("rceil" in config for config in configs):
    print("mxhw: cannot run", sys.argv[-1], file=sys.stderr)
    sys.exit(2)
def result(config):
    loss = (30 if "--scale-bits 2" in config else 4) - 2 * ("even" in config)
    return dict(perplexity=20 + loss / 5, perplexity_error=0.1, kl=loss / 100, bits_per_weight=5)
print(json.dumps(dict(reference=dict(perplexity=20), results=[result(config) for config in configs])))
"""
MACS = ["mac", "--block-size", 1, "--acc", "exact", "--max-blocks", 4, "--scale-bits", "2,4"]
NARROW = "--format mxfp4 --block-size 1 --scale-bits 2 --acc exact --max-blocks 4"


@pytest.fixture
def sweep(mxhw, tmp_path):
    """Runs a sweep on a text that no cache has seen. `calls()` gives the arithmetics of each run of eval."""
    log, python = tmp_path / "calls", tmp_path / "python"
    log.touch()
    python.write_text(f"#!{sys.executable}\n{EVAL.format(calls=str(log))}")
    python.chmod(0o755)
    (tmp_path / AWKWARD).write_text(os.urandom(8).hex())

    def run(*options, model="tiny-lm", how=mxhw.json, **keywords):
        return how("sweep", *options, "--model", model, "--text", AWKWARD, env=run.environment, **keywords)

    run.environment = os.environ | {"MXHW_PYTHON": str(python)}
    run.calls = lambda: [json.loads(line) for line in log.read_text().splitlines()]
    return run


def marked(report, key):
    return [number for number, point in enumerate(report["points"], 1) if point.get(key)]


def test_the_cheapest_design_within_a_loss(sweep, tmp_path):
    options = [*MACS, "--scale-rule", "floor,even"]
    report = sweep(*options, "-o", "report")
    assert [point["loss_percent"] for point in report["points"]] == pytest.approx([30, 28, 4, 2])
    assert report["points"][0]["arithmetic"] == NARROW
    assert report["workload"]["reference_perplexity"] == 20
    assert marked(report, "quality_front") == [2, 4]
    assert marked(report, "cheapest_within_loss") == [4]
    assert (
        "Within a loss of 10%, the cheapest design is point 4" in (tmp_path / "report/sweep.html").read_text()
    )
    assert (tmp_path / "report/quality.svg").read_text().count('class="mark"') == 4

    close = sweep(*options, "--max-loss", "28.2%")
    assert marked(close, "cheapest_within_loss") == [2]
    assert any("Point 2 is within a standard error" in note for note in close["notes"])
    strict = sweep(*options, "--max-loss", 1)
    assert marked(strict, "cheapest_within_loss") == []
    assert "The nearest is point 4" in strict["notes"][0]
    assert len(sweep.calls()) == 1


def test_each_arithmetic_is_evaluated_once_for_a_text(sweep, tmp_path):
    sweep(*MACS[:-1], 2, "--in-type", "fp32,bf16")
    sweep(*MACS)
    (tmp_path / AWKWARD).write_text(os.urandom(8).hex())
    sweep(*MACS[:-1], 2)
    assert sweep.calls() == [[NARROW], [NARROW.replace("bits 2", "bits 4")], [NARROW]]


def test_a_refused_arithmetic_fails_alone_and_a_missing_model_fails_all(mxhw, sweep):
    good, bad = sweep(*MACS[:-1], 2, "--scale-rule", "floor,rceil", status=1)["points"]
    assert good["perplexity"] == 26
    assert bad["error"] == "its quality is unknown: cannot run tiny-lm"
    assert sweep(*MACS, model="missing", how=mxhw, status=2).stderr.endswith("mxhw: cannot run missing\n")


def test_evaluations_leave_as_jobs(mxhw, sweep, tmp_path):
    options = [*MACS[:-1], 2, "--scale-rule", "floor,even"]
    sweep(*options, "--emit", "jobs", how=mxhw)
    jobs = (tmp_path / "jobs/jobs.txt").read_text().splitlines()
    assert len(jobs) == 4
    for job in jobs[:3]:
        subprocess.run(job, shell=True, check=True, env=sweep.environment)
    first, second = mxhw.json("sweep", "--collect", "jobs", status=1)["points"]
    assert (first["perplexity"], second["error"]) == (26, "its quality is unknown: its job has not started")

    text = (tmp_path / AWKWARD).read_text()
    for words, status in (("other words", 1), (text, 0)):
        (tmp_path / AWKWARD).write_text(words)
        assert subprocess.run(jobs[3], shell=True, check=False, env=sweep.environment).returncode == status
    collected = mxhw.json("sweep", "--collect", "jobs", "--max-loss", 29, env={"PATH": ""})
    assert marked(collected, "cheapest_within_loss") == [2]
    assert collected["notes"] == sweep(*options, "--max-loss", 29)["notes"]
    assert not list(tmp_path.rglob("ran"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mac --model m", "--text"),
        ("mac --text t", "--model"),
        ("mac --max-loss 5", "--model"),
        ("dot --model m --text t", "mac or an array"),
        ("mac --model m --text missing", "missing"),
        ("mac --model m --text /dev/null", "plain file"),
        ("mac --model m --text t --max-loss -1", "--max-loss"),
        ("mac --model m --text t --tokens 0", "--tokens"),
        ("mac --model m --text t --max-loss 5 --emit jobs", "--collect"),
    ],
)
def test_bad_input(mxhw, tmp_path, arguments, cause):
    (tmp_path / "t").write_text("words")
    assert cause in mxhw.error("sweep", *arguments.split())
