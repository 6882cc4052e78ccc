"""`mxhw compile` and `mxhw run`, on small random models."""

import contextlib
import hashlib
import importlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.torch

ROOT = Path(__file__).resolve().parents[2]
LLAMA = {"intermediate_size": 80, "num_attention_heads": 4, "num_key_value_heads": 2, "eos_token_id": None}
INT4 = ["--format=mxint4+mxint8", "--scale-mantissa=4", "--rotate", "--acc=exact", "--block-size=8"]
TUNING = ["--text=other.txt", "--tokens=256", "-j1"]
LLAMA_8B = {
    "model_type": "llama",
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "vocab_size": 128256,
    "max_position_embeddings": 8192,
}


@pytest.fixture(autouse=True)
def folder(mxhw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MXHW_PYTHON", sys.executable)
    for seed, name in enumerate(("test.txt", "other.txt")):
        Path(name).write_text(
            " ".join(f"w{each}" for each in random.Random(seed).choices(range(3, 40), k=300))
        )


@pytest.fixture
def command(mxhw, capsys):
    """Runs a command of the package in this process, which has torch loaded already."""

    def run(name, *words, status=0):
        capsys.readouterr()
        found = importlib.import_module(f"mxhw.{name}")._run([*map(str, words), "--json"])
        output = capsys.readouterr()
        assert found == status, output.err
        return output.err if status else json.loads(output.out)

    return run


@pytest.fixture
def trace(mxhw):
    function = importlib.import_module("mxhw.compile._trace").trace
    return lambda model, exclude=(), rules=(): function(
        {"model": model, "exclude": [*exclude], "rules": [*rules]}
    )


def refusal(program, *words):
    done = subprocess.run([program.path, "compile", *words], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), done.stderr
    return done.stderr


def words_of(tokens):
    return " ".join(f"w{token}" for token in tokens)


def emulated_digests(torch, name, prompt, count):
    """Of the logits from the drop-in's arithmetic, which knows nothing of jobs, caches or addresses."""
    from mxhw._compiled._decoding import Decoding
    from mxhw._compiled._folder import CompiledFolder

    folder = CompiledFolder(Path(name))
    model, tokens, cache, digests = folder.load_model(), list(prompt), {}, []
    with Decoding(model, folder, 1):
        for position in range(len(prompt) + count - 1):
            output = model(input_ids=torch.tensor([[tokens[position]]]), use_cache=True, **cache)
            cache = {name: kept for name, kept in output.items() if name != "logits"}
            if position + 1 == len(tokens):
                tokens.append(int(output.logits.argmax()))
                digests.append(hashlib.sha256(output.logits.numpy().tobytes()).hexdigest())
    return digests


@pytest.mark.parametrize(
    ("model_type", "settings", "options"),
    [
        ("gpt2", {"eos_token_id": None}, ["--format=nvfp4", "--rotate", "--rows=3", "--in-type=fp32"]),
        (
            "mixtral",
            LLAMA | {"num_local_experts": 4},
            ["--format=mxfp4+mxfp8", "--scale-bits=5", "--exclude=0.self_attn.pv"],
        ),
    ],
)
def test_the_engine_gives_the_logits_of_the_drop_in(
    program, command, tiny, torch, model_type, settings, options
):
    tiny(model_type, **settings)
    program("compile", model_type, *options, *TUNING, "--prompt-tokens=1", "-o", "compiled")
    report = command("run", "compiled", "--prompt=w5 w9 w7", "--tokens=20")
    assert [each["logits_sha256"] for each in report["tokens"]] == emulated_digests(
        torch, "compiled", report["prompt"], 20
    )


def test_a_tuned_folder_compiles_to_one_that_stands_alone(program, command, tiny, torch):
    tiny("llama", **LLAMA)
    wide = "--format mxint8 --scale-mantissa 4 --rotate --acc exact --block-size 8"
    command(
        "tune",
        "llama",
        *TUNING,
        "--format=mxint4",
        *INT4[1:],
        *(f"--layer={name}={wide}" for name in ("lm_head", "qk", "pv")),
        "-o",
        "tuned",
    )
    test = ["--text=test.txt", "--tokens=96", "-j1"]
    cost = program("compile", "tuned", "--rows=4", "--prompt-tokens=12", "--context=20", "-o", "compiled")
    assert (cost["configuration"]["format"], cost["bits_per_weight"], cost["on_host"]) == (
        "mxint4+mxint8",
        5,
        [],
    )
    assert "was tuned for --block-size 8" in refusal(program, "tuned", "--block-size=16")

    as_compiled = command("eval", "compiled", *test, "--context=16")
    as_tuned = command(
        "eval",
        "tuned",
        *test,
        "--context=16",
        "--attention",
        *(f"--include={name}" for name in ("*_proj", "lm_head", "qk", "pv")),
    )
    assert as_compiled["layers"] == as_tuned["layers"]
    assert as_compiled["results"][0]["window_kls"] == as_tuned["results"][0]["window_kls"]

    for gone in ("llama", "tuned"):
        shutil.rmtree(gone)
    Path("compiled").rename("moved")
    alone = command("eval", "moved", *test, "--context=16")
    assert alone["reference"] is None and "no float model" in alone["warnings"][0]
    assert alone["results"][0]["perplexity"] == as_compiled["results"][0]["perplexity"]

    # With the start token the prompt has 12, and the last new token follows 20 others.
    cycles = [
        each["cycles"]
        for each in command("run", "moved", f"--prompt={words_of(range(3, 14))}", "--tokens=10")["tokens"]
    ]
    assert (cycles[0] / 12, cycles[-1]) == pytest.approx(
        (cost["prefill"]["cycles"], cost["decode"]["cycles"]), rel=0.01
    )
    assert "larger --context" in command("run", "moved", "--prompt=w3 w4", "--tokens=20", status=2)
    assert "runs as it was compiled" in command("eval", "moved", *test, "--exclude=lm_head", status=2)


def test_a_long_prompt_and_a_sliding_window_give_the_float_models_text(program, command, tiny, torch):
    model = tiny("mistral", **LLAMA, sliding_window=6)
    program(
        "compile",
        "mistral",
        "--format=mxint8",
        "--block-size=4",
        "--scale-mantissa=3",
        "--in-type=fp32",
        *TUNING,
        "--prompt-tokens=7",
        "-o",
        "compiled",
    )
    agreed = 0
    for seed in range(10):
        report = command(
            "run",
            "compiled",
            f"--prompt={words_of(random.Random(seed).choices(range(3, 40), k=18 + seed))}",
            "--tokens=2",
        )
        tokens = report["prompt"] + [each["token"] for each in report["tokens"]]
        agreed += model(torch.tensor([tokens[:-1]])).logits[0, -2:].argmax(-1).tolist() == tokens[-2:]
    assert agreed >= 8  # by chance it would be none


def test_the_c_example_speaks_on_the_host_and_on_spike(program, command, tiny):
    tiny("llama", **LLAMA, note='*/ "??/ @map@ \\')
    program("compile", "llama", "--format=mxint8", "--rotate", "--block-size=8", *TUNING, "-o", "com piled")
    report = command("run", "com piled", "--prompt=w5 w9", "--tokens=12")
    expected = [f"w{token}" for token in report["prompt"] + [each["token"] for each in report["tokens"]]]
    assert len(set(expected)) > 6
    for target in ("host", "spike"):
        printed = subprocess.check_output(
            [ROOT / "examples/llama/run.sh", target, "com piled", "12", *map(str, report["prompt"])],
            env=os.environ | {"LIBRARY": str(program.path.parent / "python/mxhw")},
            text=True,
        )
        assert printed.split() == expected


def test_the_tutorial_ends_with_the_same_logits_on_the_rtl(program, command, tiny):
    tiny("gpt2", eos_token_id=None)
    section = (ROOT / "docs/guides/tutorial.md").read_text().partition("## 7.")[2]
    script = "".join(re.findall(r"^```sh\n(.*?)^```", section, re.DOTALL | re.MULTILINE)[1:])
    script = script.replace("openai-community/gpt2", "gpt2 --block-size 4").replace("$checkout", str(ROOT))
    path = f"{program.path.parent}:{os.environ['PATH']}"
    printed = subprocess.check_output(["bash", "-euc", script], env=os.environ | {"PATH": path}, text=True)
    assert "Weights and cache" in printed and "Against FP32" in printed
    on_rtl, on_model = (
        program("run", "compiled", "--prompt=w5 w9", "--tokens=3", *flag) for flag in (["--rtl"], [])
    )
    assert (on_rtl["engine"], on_rtl["tokens"]) == ("rtl", on_model["tokens"])
    shared_log = subprocess.check_output(
        ["bash", "-c", "mxhw run compiled --prompt='w5 w9' --tokens=3 --rtl 2>&1"],
        env=os.environ | {"PATH": path},
        text=True,
    )
    texts = [line for line in shared_log.splitlines() if "w5 w9" in line]
    assert len(texts) == 3 and texts[-1] == on_model["text"]


def test_a_run_on_the_rtl_fails_if_its_logits_differ(program, command, tiny, monkeypatch, capsys):
    tiny("llama", **LLAMA)
    program("compile", "llama", *INT4, *TUNING, "-o", "compiled")
    generate = importlib.import_module("mxhw.run._generate")
    engine_of = generate.engine_of

    @contextlib.contextmanager
    def idle_rtl(folder, on_rtl):
        with engine_of(folder, on_rtl=False) as (memory, run_list):
            yield memory, (lambda address, jobs: 0) if on_rtl else run_list

    monkeypatch.setattr(generate, "engine_of", idle_rtl)
    with pytest.raises(SystemExit, match="1"):
        command("run", "compiled", "--prompt=w5 w9", "--tokens=2", "--rtl")
    assert "token 1 differ" in capsys.readouterr().err


def test_a_configuration_alone_is_costed(program):
    Path("config.json").write_text(json.dumps(LLAMA_8B, indent=1).replace("\n", "\r\n"), "utf-8-sig")
    report = program(
        "compile",
        "config.json",
        "--preset=engine-int4",
        "--prompt-tokens=16",
        "--exclude=31.mlp.down_proj",
        "--html=r.html",
    )
    linear = 32 * 4096 * (2 * 4096 + 2 * 1024 + 3 * 14336) - 4096 * 14336
    head, attention = 128256 * 4096, 32 * 4096
    decode, prefill = report["decode"], report["prefill"]
    assert decode["products"] == linear + head + 2 * attention * 513
    assert prefill["products"] == linear + head / 16 + 2 * attention * 16
    least = (linear + head + 2 * 32 * 1024 * 513) * 4.25 / 8
    assert least < decode["bytes"] < 1.02 * least and least / 32 < decode["cycles"] < 1.05 * least / 32
    assert report["on_host"] == ["model.layers.31.mlp.down_proj.weight"]
    assert decode["kinds"]["linear"]["host_operations"] > 2 * 4096 * 14336
    assert "model.layers.*.self_attn.q_proj, k_proj, v_proj" in Path("r.html").read_text()
    assert "down_proj.weight sums 14336 values" in refusal(
        program, ".", "--preset=engine-int4", "--max-blocks=256"
    )


def test_experts_count_as_evenly_used(trace, tiny):
    tiny("mixtral", **LLAMA, num_local_experts=8, num_experts_per_tok=3)
    steps = [step for step in trace("mixtral")["steps"] if step["kind"] == "experts"]
    assert len(steps) == 2 * 2 * 8
    assert {(step["picks"], step["among"], step["on_engine"]) for step in steps} == {(3, 8, True)}
    assert [step["index"] for step in steps[:8]] == [*range(8)]


def test_what_the_engine_cannot_take_is_named_and_then_counted_on_the_host(mxhw, trace, tiny):
    tiny("bloom")
    with pytest.raises(mxhw.Error, match=r"h\.0\.self_attention does attention in its own way"):
        trace("bloom")
    kept = [step for step in trace("bloom", ["qk", "pv"])["steps"] if not step["on_engine"]]
    assert [(step["kind"], step["heads"], step["depth"]) for step in kept] == [
        ("scores", 2, 32),
        ("mixture", 2, 32),
    ] * 2
    with pytest.raises(mxhw.Error, match="matches no layer"):
        trace("bloom", rules=["mpl"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("m -o c", "needs --text"),
        ("m --layer mlp", "PATTERN=OPTIONS"),
        ("m --layer=mlp=--format=mxint8", "give it --format mxfp4+mxint8"),
        ("m --layer=mlp=--scale-bits=4", "one --scale-bits"),
        ("m --host-gops 0 --liberty x", "--host-gops"),
        ("m --prompt-tokens 0", "--prompt-tokens"),
        ("test.txt --text test.txt -o c", "needs the model's weights"),
        ("test.txt", "is not JSON"),
        ("m --text test.txt -o model", "holds a model"),
        ("m --text test.txt -o mine", "image.bin"),
    ],
)
def test_bad_input(program, words, cause):
    for name in ("model/config.json", "mine/image.bin"):
        Path(name).parent.mkdir()
        Path(name).write_text("the user's")
    assert cause in refusal(program, *words.split())
    assert not Path("c").exists()


def test_a_folder_of_version_1_still_runs_and_a_damaged_one_is_refused(command):
    shutil.copytree(ROOT / "tests/data/compiled-1/folder", "compiled")
    index = Path("compiled/compiled.json")
    index.write_text(index.read_text().replace("\n", "\r\n"), "utf-8-sig")
    assert (
        command("run", "compiled", "--prompt=w5 w9", "--tokens=6")["text"]
        == (ROOT / "tests/data/compiled-1/text.txt").read_text().strip()
    )
    os.truncate("compiled/image.bin", 100)
    assert "damaged" in command("run", "compiled", "--prompt=w5", status=2)
    index.write_text(json.dumps(json.loads(index.read_bytes()) | {"version": 2}))
    assert "upgrade" in command("run", "compiled", "--prompt=w5", status=2)
