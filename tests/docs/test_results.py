"""The pages of results are what their commands print, and the README quotes them truly."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("MXHW", ROOT / "build" / "mxhw")).resolve()
LIBRARY = next(ROOT.glob("synth/**/generic.lib"))


@pytest.fixture
def results(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module("results")


def result(mark, commands):
    return f"Before.\n\n<!-- result {mark} -->\n```sh\n{commands}\n```\nold\n<!-- end -->\nAfter.\n"


class Checkout:
    def __init__(self, folder):
        self.folder = folder
        self.page = folder / "docs" / "results" / "page.md"
        self.readme = folder / "README.md"
        self.page.parent.mkdir(parents=True)
        self.readme.write_text("")

    def refresh(self, only="", **variables):
        command = [
            sys.executable,
            ROOT / "scripts/results.py",
            PROGRAM,
            "--root",
            self.folder,
            "--only",
            only,
        ]
        environment = os.environ | {"LIBERTY": "", "TEXT": ""} | variables
        return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


@pytest.fixture
def version():
    return subprocess.check_output([PROGRAM, "--version"], text=True).strip()


def test_only_the_chosen_result_is_written_and_stamped(checkout, version):
    checkout.page.write_text(result("a", r"echo '\1 new'") + result("b", "echo new"))
    assert checkout.refresh("a").returncode == 0
    body = f"\n```text\n\\1 new\n```\n\n*Measured with {version}.*\n"
    assert checkout.page.read_text() == result("a", r"echo '\1 new'").replace("old\n", body) + result(
        "b", "echo new"
    )


def test_the_stamp_names_the_library_that_the_commands_used(checkout):
    commands = 'mxhw compare scale-unpack --scale-bits 7 --liberty "$LIBERTY" --markdown'
    checkout.page.write_text(result("a: synthesis", commands))
    assert checkout.refresh(LIBERTY=str(LIBRARY)).returncode == 0
    page = checkout.page.read_text()
    assert "\n| scale-unpack |" in page
    assert "```text" not in page
    assert "; the cell library `mxhw_generic`.*" in page


def test_the_outer_makes_variables_do_not_reach_the_commands(checkout):
    checkout.page.write_text(result("a", 'echo "[$(printenv ONLY MODEL LIBERTY MAKEFLAGS)]"'))
    checkout.refresh("a", ONLY="a", MODEL="other", LIBERTY=str(LIBRARY), MAKEFLAGS="-- MODEL=other")
    assert "```text\n[]\n```" in checkout.page.read_text()


@pytest.mark.parametrize("commands", ["echo half; false", "false | cat; echo half", "true"])
def test_a_failure_keeps_the_old_figures_and_the_others_go_on(checkout, commands):
    checkout.page.write_text(result("a", commands) + result("b", "echo new"))
    outcome = checkout.refresh()
    assert outcome.returncode == 1
    assert "a keeps its old figures" in outcome.stderr
    assert checkout.page.read_text().startswith(result("a", commands))
    assert "```text\nnew\n" in checkout.page.read_text()


@pytest.mark.parametrize(("only", "cause"), [("a,b", "b needs TEXT=FILE"), ("a c", "named c; they are a, b")])
def test_a_missing_input_or_name_is_refused_before_any_work(checkout, only, cause):
    page = result("a", "echo new") + result("b", 'cat "$TEXT"')
    checkout.page.write_text(page)
    outcome = checkout.refresh(only)
    assert outcome.returncode == 2
    assert cause in outcome.stderr
    assert checkout.page.read_text() == page


def test_an_excerpt_follows_its_result(checkout, version):
    table = r"printf '| Design | GE | Area |\n|---|--:|--:|\n| x | 1 | 2 |\n| y | 3 | 4 |\n'"
    checkout.page.write_text(result("a", table))
    excerpt = "<!-- excerpt a -->\n| Design | Area |\n|---|--:|\n| y | 9 |\n<!-- end -->\n"
    checkout.readme.write_text(excerpt)
    assert checkout.refresh().returncode == 0
    assert f"| --- | --: |\n| y | 4 |\n\n*Measured with {version}.*\n" in checkout.readme.read_text()

    checkout.readme.write_text(excerpt.replace("| y", "| z"))
    assert "quotes the row ('z',), which a lacks" in checkout.refresh().stderr


def test_the_readme_quotes_the_present_figures(results):
    readme = (ROOT / "README.md").read_text()
    assert results.EXCERPT.search(readme)
    assert results.readme_with_excerpts(ROOT) == readme


def test_every_table_of_the_results_has_its_command_and_stamp(results):
    found = results.read_results(ROOT)
    assert len({each.name for each in found}) == len(found) > 0
    for each in found:
        assert set(each.facts) <= set(results.FACTS), each.name
        assert each.body.splitlines()[-1].startswith("*Measured with mxhw "), each.name
        subprocess.run(["bash", "-n", "-c", each.commands], check=True)
    for page in (ROOT / "docs" / "results").glob("*.md"):
        assert "\n|" not in results.RESULT.sub("", page.read_text()), page.name


def test_the_study_has_tuned_beside_untuned(tmp_path):
    cost = {"bits_per_weight": 4.25, "area": 1234.4, "delay_ns": 2, "gops_per_mm2": 500}
    others = {"scale-rule": "even", "max-blocks": "256"}
    design = cost | {"energy_per_product_pj": 1.5, "label": "FP4", "other_options": others}
    design |= {"loss_percent": 10, "loss_error_percent": 0.5, "kl": 0.1}
    design |= {"untuned_loss_percent": 40, "untuned_kl": 0.4}
    workload = {"model": "owner/one", "reference_perplexity": 11}
    (tmp_path / "one").write_text(json.dumps({"workload": workload, "points": [design]}))

    def table(*options):
        command = [sys.executable, ROOT / "scripts/study_table.py", "one", *options]
        return subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()

    quality = "40.0% | 10.0% ± 0.5 | 0.400 | 0.100 |"
    header, _, row, _, note = table()
    assert header.endswith("| Loss, untuned | Loss, tuned | KL, untuned | KL, tuned |")
    assert row == f"| FP4, even | 4.25 | 1,234 | 2.00 | 500 | 1.50 | {quality}"
    assert note == "In FP32 the perplexity of one is 11.00."
    assert table("--no-costs")[2] == f"| FP4, even | {quality}"
