"""`mxhw sweep --model`, through torch."""

import shlex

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


def test_engines_are_chosen_by_the_compiled_models_tokens(program, tiny, text, tmp_path):
    tiny("gpt2")
    engine = [
        "--format=mxint4",
        "--block-size=2",
        "--rows=1",
        "--cols=1",
        "--bus-bits=32",
        "--buffer-bytes=1024",
    ]
    library = ["--liberty", tmp_path / "jobs/cells.lib"]
    system = ["--prompt-tokens=6", "--host-gops=0.01", "--memory-pj-per-bit=20", "--latency=10"]
    test = ["--text", text, "--tokens=48", "--context=16"]
    tuning = [f"--tune={text}", "--tune-tokens=96"]
    sweep = ["sweep", "engine", *engine, *system, "--reply-tokens=4", "--model=gpt2", *test, *tuning]
    program(*sweep, "--emit=jobs", has_json=False)
    for job in (1, 2):
        program("sweep", "--run=jobs", f"--point={job}", has_json=False)
    report = program("sweep", "--collect=jobs", "--max-loss=1e6", "-o", "report")
    (point,) = report["points"]
    assert point["cheapest_within_loss"] and point["compile_command"] in report["notes"][0]
    assert "mJ a token" in (tmp_path / "report/quality-energy.svg").read_text()

    program(*shlex.split(point["compile_command"])[1:], "--context=16")
    assert program("eval", "compiled", *test)["results"][0]["kl"] == pytest.approx(point["kl"])
    cost = program("compile", "gpt2", *engine, *system, *library, "--context=8")
    decode, prefill = cost["decode"], cost["prefill"]
    seconds = (decode["cycles"] * cost["delay_ns"] + decode["host_operations"] / 0.01) * 1e-9
    assert decode["tokens_per_s"] == pytest.approx(1 / seconds)
    assert decode["energy_parts_mj"]["memory"] == pytest.approx(decode["bytes"] * 8 * 20e-9)
    assert min(decode["energy_parts_mj"].values()) > 0
    assert point["tokens_per_s"] == pytest.approx(4 / (4 * seconds + 6 / prefill["tokens_per_s"]), rel=0.01)
    assert point["energy_per_token_mj"] == pytest.approx(
        decode["energy_mj"] + 1.5 * prefill["energy_mj"], rel=0.01
    )
