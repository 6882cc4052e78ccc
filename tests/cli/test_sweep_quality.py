"""How a sweep uses mxhw eval. A script stands in for torch here; tests/eval runs the real thing."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from browser import open_page
from conftest import ROOT
from tools import AWKWARD

# Of two designs, the narrower is the smaller and loses more.
EVAL = """
import json, os, sys
if "--identify" in sys.argv:
    sys.exit(print(os.environ.get("COMMIT", "c0ffee")))
os.system(os.environ.get("MEANWHILE", ""))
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
print(json.dumps(dict(reference=dict(perplexity=20), results=[result(config) for config in configs],
                      tokens=1536, warnings=os.environ.get("WARNINGS", "").splitlines())))
"""
MACS = ["mac", "--block-size", 1, "--acc", "exact", "--max-blocks", 4, "--scale-bits", "2,4"]
RELEASED = Path(__file__).with_name("release_0_1")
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
    sweep(*MACS[:-1], 2, "--stages", "1,2")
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


def test_a_new_commit_on_the_hub_is_evaluated_afresh_and_fails_an_emitted_job(mxhw, sweep):
    sweep(*MACS[:-1], 2, "--emit", "jobs", how=mxhw)
    for commit, calls, status in (("c0ffee", 1, None), ("decade", 2, 1), ("c0ffee", 2, 0)):
        sweep.environment["COMMIT"] = commit
        assert sweep(*MACS[:-1], 2)["workload"]["revision"] == commit
        assert len(sweep.calls()) == calls
        if status is not None:
            mxhw("sweep", "--run", "jobs", "--point", 2, env=sweep.environment, status=status)


@pytest.mark.parametrize("name", ["model.safetensors", "shards/1.safetensors", "linked/1.safetensors"])
def test_a_folder_is_known_by_what_its_files_hold(mxhw, sweep, tmp_path, name):
    (tmp_path / "lm/shards").mkdir(parents=True)
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "lm/linked").symlink_to("../elsewhere")
    (tmp_path / "lm/loop").symlink_to(".")
    weights = tmp_path / "lm" / name

    def calls_after_saving(content, time):
        weights.write_text(content)
        os.utime(weights, (time, time))
        sweep(*MACS[:-1], 2, model="lm")
        return len(sweep.calls())

    assert [calls_after_saving("one", 1), calls_after_saving("one", 2)] == [1, 1]
    sweep(*MACS[:-1], 2, "--emit", "lm/jobs", model="lm", how=mxhw)
    assert calls_after_saving("two", 2) == 2
    job = ["sweep", "--run", "lm/jobs", "--point", 2]
    assert "has changed since --emit" in mxhw(*job, env=sweep.environment, status=1).stderr
    assert calls_after_saving("one", 3) == 2
    mxhw(*job, env=sweep.environment)


def test_a_model_that_changes_under_eval_is_not_remembered(sweep, tmp_path):
    (tmp_path / "lm").mkdir()
    for meanwhile, warnings in (("echo two >lm/weights", 1), ("", 0)):
        (tmp_path / "lm/weights").write_text("one")
        sweep.environment["MEANWHILE"] = meanwhile
        assert len(sweep(*MACS[:-1], 2, model="lm")["points"][0].get("warnings", [])) == warnings
    assert len(sweep.calls()) == 2


def test_the_warnings_of_eval_follow_the_answer_by_every_road(mxhw, sweep, tmp_path):
    warnings = ["only the first 1536 tokens are used", "2 matrices, such as <b>, stayed in FP32"]
    sweep.environment["WARNINGS"] = "\n".join(warnings)
    options = [*MACS[:-1], 4]
    sweep(*options, "--emit", "jobs", how=mxhw)
    fresh, cached = sweep(*options), sweep(*options, "-o", "report")
    subprocess.run(["sh", tmp_path / "jobs/jobs.txt"], check=True, env=sweep.environment)
    assert len(sweep.calls()) == 1
    for report in (fresh, cached, mxhw.json("sweep", "--collect", "jobs")):
        assert report["notes"][1:3] == [f"Warning: {warning}" for warning in warnings]
        assert report["points"][0]["warnings"] == warnings
        assert report["workload"]["tokens"] == 1536
    assert warnings[1] in sweep(*options, how=mxhw).stdout
    assert warnings[1] in sweep(*options, "--csv", how=mxhw).stderr
    assert "such as &#60;b&#62;, stayed" in (tmp_path / "report/sweep.html").read_text()


@pytest.mark.integration
def test_the_page_leads_with_the_answer_and_fits_its_window(sweep, tmp_path):
    model = "hub/models--owner--tiny-lm/snapshots/0123abcd"
    (tmp_path / model).mkdir(parents=True)
    options = [*MACS, "--scale-rule", "floor,even", "--format", "mxfp4,mxfp4+mxint8", "--energy", "gaussian"]
    sweep(*options, "-o", "report", model=model)
    with open_page(tmp_path / "report/sweep.html", width=1300) as page:
        title, answer = page.inner_text("body").split("\n\n")[:2]
        assert title == "Sweep of mac for owner/tiny-lm"
        assert answer.startswith("Within a loss of 10%, the cheapest design is point 4")
        assert "0123abcd" not in page.content()
        assert page.locator("th", has_text="Loss").first.bounding_box()["y"] < 900
        rows = (
            page.locator("table", has=page.locator("th", has_text="Pareto"))
            .locator("tbody tr")
            .all_inner_texts()
        )
        assert [row.split()[0] for row in rows if row.endswith("yes")] == ["2", "4"]
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate(
            "[...document.querySelectorAll('html, .table')].every(e => e.scrollWidth <= e.clientWidth)"
        )


def fingerprint(text):
    """128-bit FNV-1a, by which a plan names the folder of its results."""
    value = 0x6C62272E07BB014262B821756295C58D
    for byte in f"{len(text)}:{text}".encode():
        value = (value ^ byte) * (2**88 + 0x13B) % 2**128
    return f"{value:032x}"


def test_jobs_of_release_0_1_are_collected_as_old_and_run_afresh(mxhw, sweep, tmp_path):
    """release_0_1/ has what that release wrote for MACS[:-1] + [4], but for the path of the text."""
    plan = json.loads((RELEASED / "plan.json").read_text())
    generic = ROOT / "synth/flow/generic.lib"
    here = mxhw.json("synth", "scale-pack", "--liberty", generic)
    text = json.dumps(plan | {"tools": {key: here[key] for key in plan["tools"]}})
    shutil.copytree(RELEASED / "results", tmp_path / "jobs/results" / fingerprint(text))
    shutil.copy(generic, tmp_path / "jobs/cells.lib")
    (tmp_path / "jobs/plan.json").write_text(text)
    stored = json.loads((RELEASED / "results/1.json").read_text())

    (tmp_path / "text").write_text("other words")
    assert (
        "has changed" in mxhw("sweep", "--run", "jobs", "--point", 2, env=sweep.environment, status=1).stderr
    )
    old = mxhw.json("sweep", "--collect", "jobs", "-o", "report")
    (point,) = old["points"]
    assert (point["area"], point["parts"], point["perplexity"]) == (stored["area"], stored["parts"], 25)
    assert (point["gops_per_mm2"], point["cheapest_within_loss"]) == (None, False)
    assert sum("mxhw 0.1.0 measured" in note for note in old["notes"]) == 2

    (tmp_path / "text").write_text("words")
    for number in (1, 2):
        mxhw("sweep", "--run", "jobs", "--point", number, env=sweep.environment)
    (point,) = mxhw.json("sweep", "--collect", "jobs")["points"]
    assert point["gops_per_mm2"] > 0 and point["perplexity"] == 20.8 and "warnings" not in point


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


def test_each_arithmetic_is_tuned_once(sweep, tmp_path):
    """The stand-in makes each folder that it is asked for, and gives a tuned one a loss of 1%."""
    python, log = Path(sweep.environment["MXHW_PYTHON"]), tmp_path / "tunings"
    stand_in = f"""
import json, os, sys
if "tune" in sys.argv:
    folders = [word.split("=")[1] for word in sys.argv if word.startswith(("--output=", "--also="))]
    print(len(folders), file=open({str(log)!r}, "a"))
    sys.exit(any(os.makedirs(folder) for folder in folders))
if os.path.isdir(sys.argv[-1]):
    sys.exit(print(json.dumps(dict(reference=dict(perplexity=20), results=[dict(perplexity=20.2)]))))
"""
    first, _, rest = python.read_text().partition("\n")
    python.write_text(f"{first}\n{stand_in}{rest}")
    options = [*MACS, "--stages", "1,2", "--tune", AWKWARD]
    for tokens in (1024, 2048):
        points = sweep(*options, "--tokens", tokens)["points"]
        assert [point["loss_percent"] for point in points] == pytest.approx([1] * 4)
        assert [point["untuned_loss_percent"] for point in points] == pytest.approx([30, 30, 4, 4])
    assert log.read_text() == "2\n"
