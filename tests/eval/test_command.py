"""`mxhw eval` on small random models. Most tests call its Python side directly, to load torch only once."""

import importlib
import json
import math
import random
import statistics
import subprocess

import pytest

pytestmark = pytest.mark.torch

LLAMA = {"intermediate_size": 96, "num_key_value_heads": 1}
EXPERTS = LLAMA | {"num_local_experts": 3, "num_experts_per_tok": 2}


@pytest.fixture
def run(mxhw, text, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(model, *words, status=0):
        capsys.readouterr()
        usual = ["--text", text.name, "--tokens=48", "--context=16", "-j1"]
        found = importlib.import_module("mxhw.eval")._run([model, *usual, *words])
        output = capsys.readouterr()
        assert found == status, (model, words, output.err)
        return output

    return run


@pytest.fixture
def evaluate(run):
    return lambda *words: json.loads(run(*words, "--json").out)


def numbers(text):
    return [int(word[1:]) for word in text.read_text().split()]


def test_the_figures_follow_their_definitions(torch, tiny, text, evaluate, quantize):
    model = tiny("gpt2")
    words = torch.tensor(numbers(text)[:45]).reshape(3, 1, 15)
    windows = torch.nn.functional.pad(words, (1, 0), value=1)  # the start token
    plain = [model(window, labels=window) for window in windows]
    with quantize(model, "--format nvfp4", rounds_inputs=True) as emulation:
        with emulation.calibrating():
            model(torch.tensor([[1, 7, 8, 9]]))
        quantised = [model(window, labels=window) for window in windows]
    rises, divergences = [], []
    for pair in zip(plain, quantised, strict=True):
        p, q = (torch.distributions.Categorical(logits=output.logits[0, :-1]) for output in pair)
        divergences.append(torch.distributions.kl_divergence(p, q).mean().item())
        rises.append((pair[1].loss - pair[0].loss).item())

    text.with_name("other.txt").write_text("w7 w8 w9")
    configs = "--config=--scale-bits 4", "--config=--format nvfp4"
    report = evaluate("gpt2", *configs, "--tokens=50", "--calibration=other.txt")
    assert report["calibration"] == {"kind": "text", "path": "other.txt", "tokens": 3}
    narrow, result = report["results"]
    for found, outputs in ((report["reference"], plain), (result, quantised)):
        loss = statistics.mean(output.loss.item() for output in outputs)
        assert found["perplexity"] == pytest.approx(math.exp(loss), rel=1e-5)
    error = result["perplexity"] * statistics.stdev(rises) / 3**0.5
    assert result["perplexity_error"] == pytest.approx(error, rel=1e-3)
    assert result["window_kls"] == pytest.approx(divergences, rel=1e-3)
    assert result["kl"] == pytest.approx(statistics.mean(divergences), rel=1e-3)
    assert (narrow["bits_per_weight"], result["bits_per_weight"], report["tokens"]) == (4.125, 4.5, 48)
    assert report["warnings"] == ["only the first 48 tokens are used, as they fill whole windows of 16"]


@pytest.mark.parametrize(("template", "start"), [("$A", []), ("$A w2", []), ("w2 w1 $A w2", [2, 1])])
def test_every_window_has_the_tokenizers_start_tokens(torch, tiny, text, evaluate, template, start):
    model, step = tiny("gpt2", template=template), 16 - len(start)
    windows = [torch.tensor([start + numbers(text)[at * step :][:step]]) for at in range(3)]
    unscored = torch.arange(16) < len(start)
    losses = [model(window, labels=window.masked_fill(unscored, -100)).loss.item() for window in windows]
    assert evaluate("gpt2")["reference"]["window_losses"] == pytest.approx(losses, rel=1e-5)


def test_each_captured_pass_has_the_start_token_and_experts_are_recorded(tiny, text, tmp_path, capture):
    from safetensors.torch import load_file

    tiny("mixtral", **EXPERTS)
    capture(tmp_path / "mixtral", text, "-o", tmp_path / "seen.safetensors", "--tokens=20", "--context=8")
    seen = load_file(tmp_path / "seen.safetensors")
    first = seen["layers.0.self_attn.q_proj"]  # it depends on the token alone
    assert len(first) == 20 and all(first[0].equal(first[at]) for at in (8, 16))
    assert seen["layers.1.mlp.experts.down_proj"].shape == (2 * 20, 96)


def test_only_as_much_text_is_read_as_gives_the_whole_texts_tokens(mxhw, tmp_path):
    import tokenizers
    import transformers

    # With no splitting into words, any cut may fall inside a token, a character or a line's end.
    whole = "".join(random.Random(1).choices(["größe ", "scale", "塊", "\r\n", "aaaa", "a"], k=60_000))
    pairs = tokenizers.Tokenizer(tokenizers.models.BPE())
    pairs.train_from_iterator([whole[:2000].replace("\r", "")], tokenizers.trainers.BpeTrainer(vocab_size=80))
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=pairs)
    expected, sizes = tokenizer(whole.replace("\r", "")).input_ids, []

    def watched(words, **options):
        sizes.append(len(words))
        return tokenizer(words, **options)

    (tmp_path / "text").write_bytes(whole.encode())
    at_the_first_cut = len(
        tokenizer(whole.encode()[: 1 << 14].decode(errors="ignore").replace("\r", "")).input_ids
    )
    for count in (1, at_the_first_cut - 1, at_the_first_cut, len(expected) + 1):
        sizes.clear()
        with importlib.import_module("mxhw._text").Text(tmp_path / "text") as text:
            assert text.tokens(watched, count) == expected[:count]
        assert count > len(expected) or max(sizes) < len(whole) / 3


@pytest.mark.parametrize("options", ["--scale-bits 1", "--format nvfp4 --rotate"])
def test_no_later_token_changes_an_earlier_prediction(tiny, text, evaluate, monkeypatch, options):
    tiny("llama", **LLAMA)
    measure, seen = importlib.import_module("mxhw.eval._measure"), []
    logits_of = measure.logits_of
    monkeypatch.setattr(measure, "logits_of", lambda *given: seen.append(logits_of(*given)) or seen[-1])
    for ending in (" w9 w8", " w30 w4"):
        text.write_text("w3 w5 w7 w11" + ending * 20)
        report = evaluate("llama", f"--config={options}", "--tokens=16", "--attention")
    assert report["calibration"]["kind"] == "built-in"
    assert seen[1][:5].equal(seen[3][:5]) and not seen[1][5].equal(seen[3][5])


def test_activations_are_read_as_in_type_says(tiny, run, evaluate):
    tiny("gpt2")
    configs = [f"--config=--format mxint8 {each}" for each in ("", "--in-type bf16", "--in-type fp32")]
    report = evaluate("gpt2", *configs)
    usual, narrow, wide = (result["kl"] for result in report["results"])
    assert usual == narrow != wide and not report["warnings"]


def test_rotated_attention_keeps_its_products(tiny, evaluate):
    tiny("llama", **LLAMA)
    assert evaluate("llama", "--config=--format mxint8 --rotate", "--attention")["results"][0]["kl"] < 0.05


def test_a_large_model_stays_in_16_bits_and_gives_the_same_result(torch, tiny, evaluate, monkeypatch):
    tiny("mixtral", **EXPERTS).to(torch.bfloat16).save_pretrained("mixtral")
    wide = evaluate("mixtral")
    loading, models = importlib.import_module("mxhw._models._loading"), []
    keep_narrow = loading.keep_narrow
    monkeypatch.setattr("mxhw._models._narrow._LEAST_WEIGHTS", 0)
    monkeypatch.setattr(loading, "keep_narrow", lambda model: keep_narrow(model) or models.append(model))
    assert evaluate("mixtral") == wide
    assert models[0].model.layers[0].self_attn.q_proj.weight.dtype == torch.bfloat16


@pytest.mark.parametrize(
    ("model_type", "settings", "format"), [("llama", LLAMA, "nvfp4"), ("mixtral", EXPERTS, "mxfp4")]
)
def test_a_quantised_checkpoint_keeps_its_bits(
    tiny, program, run, evaluate, monkeypatch, model_type, settings, format
):
    monkeypatch.setenv("MXHW_PROGRAM", str(program.path))
    tiny(model_type, **settings)
    # No encoder with the usual options would find these bits again.
    odd = ["--global-scale=0.03125"] if format == "nvfp4" else ["--scale-rule=ceil"]
    program("encode", model_type, "--format", format, *odd, "--compressed-tensors", "theirs")
    program("decode", "theirs", "-o", f"{model_type}/model.safetensors", has_json=False)
    alone = evaluate("theirs")
    assert alone["reference"] is None and alone["results"][0]["kl"] is None and not alone["warnings"]
    assert "no float model" in run("theirs").out and "lm_head" not in alone["layers"]
    weights_only = evaluate("theirs", "--weights-only", f"--original={model_type}")
    assert abs(weights_only["results"][0]["kl"]) < 1e-6
    assert weights_only["results"][0]["perplexity"] != alone["results"][0]["perplexity"]
    assert "already" in run("theirs", "--config=--format mxint4", status=2).err


def test_the_json_has_every_warning(tiny, run):
    tiny("gpt2")
    output = run("gpt2", "--config=--stages 3", "--tokens=50", "--json")
    printed = [line.removeprefix("mxhw: warning: ") for line in output.err.splitlines() if "mxhw:" in line]
    assert len(printed) == 2 and json.loads(output.out)["warnings"] == printed


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [("gpt2", {}), ("llama", LLAMA), ("mixtral", EXPERTS), ("gpt_oss", EXPERTS | {"head_dim": 32})],
)
def test_it_quantises_the_layers_that_analyze_takes(tiny, evaluate, program, tmp_path, model_type, settings):
    tiny(model_type, **settings).save_pretrained(tmp_path / model_type, save_original_format=False)
    taken = program("analyze", model_type)["results"][0]
    report = evaluate(model_type, "--config=--format mxint8")
    assert set(report["layers"]) == {tensor["name"].removesuffix(".weight") for tensor in taken["tensors"]}
    assert report["results"][0]["weights"]["blocks"] == taken["blocks"]
    assert 0 < report["results"][0]["kl"] < 0.2


def test_the_table_by_layer_finds_the_coarse_one(tiny, run, evaluate):
    tiny("llama", **LLAMA)
    words = ["llama", "--config=--format mxint8", "--layer=1.mlp.up_proj=--format mxfp4", "--by-layer"]
    layers = evaluate(*words, "--attention")["results"][0]["by_layer"]
    worst = max(layers, key=lambda layer: layer["kl_alone"])
    assert (worst["name"], worst["bits_per_weight"], len(layers)) == ("model.layers.1.mlp.up_proj", 4.25, 18)
    alone = evaluate("llama", "--include=1.mlp.up_proj")["results"][0]
    assert worst["kl_alone"] == pytest.approx(alone["window_kls"][0])
    assert run(*words).out.partition("KL alone")[2].splitlines()[1].startswith(worst["name"])


@pytest.mark.parametrize("options", ["--scale-bits 1", "--scale-bits 4 --scale-mantissa 3", "--format nvfp4"])
def test_calibrated_bases_clamp_the_blocks_that_encode_clamps(
    tiny, text, tmp_path, capture, program, evaluate, options
):
    tiny("gpt2")
    (tmp_path / "other.txt").write_text("w5 w5")
    capture("gpt2", "other.txt", "-o", "other.safetensors", "--attention")
    program("analyze", "other.safetensors", "--write-bases", "bases.json", *options.split())
    # This model's inputs are much alike on any text, so the bases are moved to make sure that blocks clamp.
    document = json.loads((tmp_path / "bases.json").read_text())
    document["bases"] = {name: base - 2 for name, base in document["bases"].items()}
    (tmp_path / "bases.json").write_text(json.dumps(document))
    # The input of the only quantised layer is the FP32 model's.
    capture("gpt2", text, "-o", "seen.safetensors", "--tokens=16")
    first = "h.0.mlp.c_proj"
    encoded = program("encode", "seen.safetensors", "--bases", "bases.json", "--include", first)["tensors"][0]

    words = ["gpt2", f"--config={options} --in-type fp32", "--tokens=16", f"--include={first}"]
    own, calibrated = evaluate(*words)["results"][0], evaluate(*words, "--bases=bases.json")["results"][0]
    counts = calibrated["activations"]
    assert counts["clamped_up"] + counts["clamped_down"] == encoded["truncated"] > 0
    assert calibrated["kl"] != own["kl"]
    assert len(evaluate(*words[:3], "--bases=bases.json", "--attention")["layers"]) == 12


def test_e5m3_scales_take_a_global_scale_only_from_a_file(tiny, text, tmp_path, capture, program, evaluate):
    tiny("gpt2")
    capture("gpt2", text, "-o", "seen.safetensors", "--tokens=16")
    program("analyze", "seen.safetensors", "--write-bases", "bases.json", "--format=nvfp4_e5m3")
    words = ["gpt2", "--config=--format nvfp4_e5m3", "--tokens=16"]
    own = evaluate(*words)["results"][0]
    assert evaluate(*words, "--bases=bases.json")["results"][0]["kl"] == own["kl"] > 0
    document = json.loads((tmp_path / "bases.json").read_text())
    document["global_scales"] = dict.fromkeys(document["global_scales"], 2.0**-40)
    (tmp_path / "bases.json").write_text(json.dumps(document))
    given = evaluate(*words, "--bases=bases.json")["results"][0]
    assert own["activations"]["clamped_down"] == 0 < given["activations"]["clamped_down"]


def test_what_does_not_suit_gets_status_2_and_advice(tiny, run, tmp_path):
    tiny("gpt2")
    tiny("bert", "AutoModelForMaskedLM", intermediate_size=32)
    tiny("t5", "AutoModel", d_ff=32)
    tiny("llama", "AutoModel", **LLAMA)
    tiny("gpt_oss", **EXPERTS)
    tiny("opt", ffn_dim=32).save_pretrained(tmp_path / "bare")
    config = {"scale-bits": "4"}
    (tmp_path / "bases.json").write_text(
        json.dumps({"version": 1, "config": config, "bases": {"other": 120}})
    )
    (tmp_path / "later.json").write_text(json.dumps({"version": 4}))
    (tmp_path / "wide.txt").write_text("w1 w2", encoding="utf-16-le")
    mistakes = {
        "it has 100 tokens": ["gpt2", "--tokens=101"],
        "give 32 or less": ["gpt2", "--context=33"],
        "does not fill one window": ["gpt2", "--tokens=8"],
        "see later tokens": ["bert"],
        "it has an encoder": ["t5"],
        "lacks lm_head.weight": ["llama"],
        "tokenizer": ["bare"],
        "give the folder": ["gpt2/model.safetensors"],
        "cannot load ./absent/": ["./absent/"],
        "cannot read absent": ["gpt2", "--text=absent"],
        "save it as UTF-8": ["gpt2", "--text=wide.txt"],
        "--scale-bits must be": ["gpt2", "--config=--scale-bits 9"],
        "--max-blocks": ["gpt2", "--config=--acc exact --max-blocks 2"],
        "PATTERN=OPTIONS": ["gpt2", "--layer=mlp"],
        "matches no layer": ["gpt2", "--exclude=ffn"],
        "matches no quantised layer": ["gpt2", "--layer=lm_head=--format mxint8"],
        "--attention is for activations": ["gpt2", "--attention", "--weights-only"],
        "scaled_dot_product_attention": ["gpt_oss", "--attention"],
        "holds no bases": ["gpt2", "--bases=text.txt"],
        "upgrade mxhw": ["gpt2", "--bases=later.json"],
        "--scale-bits 5": ["gpt2", "--config=--scale-bits 5", "--bases=bases.json"],
        "nothing for transformer.h.0.attn.c_attn": ["gpt2", "--config=--scale-bits 4", "--bases=bases.json"],
    }
    for advice, words in mistakes.items():
        output = run(*words, status=2)
        assert (output.out, len(output.err.splitlines())) == ("", 1)
        assert advice in output.err
    warnings = run("gpt2", "--config=--acc exact --scale-bits 4 --bus-bits 256", "--weights-only").err
    assert [line.split()[2] for line in warnings.splitlines()] == ["--bus-bits", "--acc"]
    warnings = run("gpt2", "--config=--stages 3", "--bases=bases.json").err
    assert "--stages has no effect" in warnings and "--bases has no effect" in warnings


def test_a_text_saved_on_windows_gives_the_same_result(tiny, text, evaluate):
    tiny("gpt2")
    clean = evaluate("gpt2")
    text.write_bytes(b"\xef\xbb\xbf" + text.read_bytes().replace(b" ", b"\r\n"))
    assert evaluate("gpt2") == clean


def test_an_installed_program_gives_the_same_result(tiny, text, tmp_path, program, evaluate):
    tiny("gpt2")
    subprocess.run(["cmake", "--install", program.path.parent, "--prefix", tmp_path / "first"], check=True)
    installed = (tmp_path / "first").rename(tmp_path / "moved") / "bin" / "mxhw"
    words = ["--config", "--format nvfp4", "--config", "", "--weights-only"]
    usual = ["--text", text.name, "--tokens", 48, "--context", 16, "-j", 1]
    assert program("eval", "gpt2", *usual, *words, path=installed) == evaluate("gpt2", *words)
