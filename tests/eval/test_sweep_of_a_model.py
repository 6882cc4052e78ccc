"""`mxhw sweep --model`, through torch."""

import pytest

pytestmark = pytest.mark.torch


def test_a_sweep_gives_the_figures_of_eval(program, tiny, text):
    tiny("gpt2")
    workload = ["--text", text, "--tokens", 50, "--context", 16, "-j", 1]
    report = program(
        "sweep", "mac", "--format", "mxfp4,nvfp4", "--block-size", 2, "--model", "gpt2", *workload
    )
    configs = [f"--config=--format {name} --block-size 2" for name in ("mxfp4", "nvfp4")]
    direct = program("eval", "gpt2", *configs, *workload)
    assert report["workload"]["tokens"] == 48 and direct["warnings"]
    for point, result in zip(report["points"], direct["results"], strict=True):
        assert point["warnings"] == direct["warnings"]
        assert (point["perplexity"], point["kl"]) == pytest.approx((result["perplexity"], result["kl"]))
        ratio = result["perplexity"] / direct["reference"]["perplexity"]
        assert point["loss_percent"] == pytest.approx(100 * (ratio - 1))


def test_a_tuned_sweep_gives_both_figures_as_jobs_too(program, tiny, text, tmp_path):
    tiny("gpt2")
    (tmp_path / "other.txt").write_text(" ".join(reversed(text.read_text().split())))
    workload = ["--text", text, "--tokens", 48, "--context", 16]
    sweep = ["sweep", "mac", "--format=mxint4", "--block-size=2", "--rotate", "--model=gpt2", *workload]
    program(*sweep, "--tune=other.txt", "--tune-tokens=96", "--emit=jobs", has_json=False)
    for job in (1, 2):
        program("sweep", "--run=jobs", f"--point={job}", has_json=False)
    (point,) = program("sweep", "--collect=jobs")["points"]
    assert point["arithmetic"] == "--format mxint4 --block-size 2 --rotate"
    assert point["untuned_kl"] == program(*sweep)["points"][0]["kl"] > point["kl"] > 0
