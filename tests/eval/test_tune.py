"""`mxhw tune` on small random models, and what reads its folders."""

import importlib
import json
import random
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.torch

LLAMA = {"intermediate_size": 80, "num_key_value_heads": 1}
INT4 = ["--format=mxint4", "--scale-mantissa=4", "--rotate"]
STEPS = ["offset", "gain", "search", "gptq"]


@pytest.fixture
def run(mxhw, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("test.txt", "other.txt")):
        Path(name).write_text(
            " ".join(f"w{each}" for each in random.Random(seed).choices(range(3, 40), k=600))
        )

    def run(command, model, *words, status=0):
        capsys.readouterr()
        text = "--text=other.txt" if command == "tune" else "--text=test.txt"
        usual = [
            text,
            "--tokens=512" if command == "tune" else "--tokens=128",
            "--context=32",
            "-j1",
            "--json",
        ]
        found = importlib.import_module(f"mxhw.{command}")._run([model, *usual, *words])
        output = capsys.readouterr()
        assert found == status, (words, output.err)
        return output.err if status else json.loads(output.out)

    return run


def kl(report):
    (result,) = report["results"]
    return result["kl"]


def tensors_of(folder):
    from safetensors.numpy import load_file

    return {name: each for path in Path(folder).glob("layers/*") for name, each in load_file(path).items()}


def same(first, second):
    first, second = tensors_of(first), tensors_of(second)
    return first.keys() == second.keys() and all((first[name] == second[name]).all() for name in first)


def uneven(torch, tiny, model_type, **settings):
    """As a trained model, it has channels of very different sizes, and means that are not zero."""
    model = tiny(model_type, **settings)
    for name, parameter in model.named_parameters():
        if parameter.ndim == 1:
            parameter.copy_(
                torch.randn_like(parameter) * 0.3
                if "bias" in name
                else (torch.randn_like(parameter) * 0.8).exp() / 2
            )
    model.save_pretrained(model_type)
    return model


def test_tuning_lowers_the_loss_and_each_step_can_be_switched_off(torch, tiny, run):
    uneven(torch, tiny, "gpt2")
    untuned = kl(run("eval", "gpt2", f"--config={' '.join(INT4)}"))
    run("tune", "gpt2", *INT4, "-o", "all")
    assert kl(run("eval", "all")) < 0.7 * untuned
    for step in STEPS:
        run("tune", "gpt2", *INT4, f"--no-{step}", "-o", step)
        assert not same(step, "all")
    run("tune", "gpt2", "--rotate", *(f"--no-{step}" for step in STEPS), "-o", "none")
    assert kl(run("eval", "none")) == kl(run("eval", "gpt2", "--config=--rotate"))


def test_gptq_is_the_textbooks(torch, mxhw):
    """One column at a time, with the whole matrix's inverse. The inputs' sizes put the columns in order."""
    rounding = importlib.import_module("mxhw.tune._rounding")
    config, size, depth = mxhw.Config("mxint4", block_size=4), 4, 264
    weights, mixed = (
        torch.randn(6, depth),
        torch.randn(2000, depth) @ (torch.eye(depth) + torch.randn(depth, depth) / 20),
    )
    inputs = mixed / mixed.norm(dim=0) * torch.linspace(2, 1, depth)
    second = inputs.T @ inputs
    found = mxhw.decode(rounding.round_matrix(config, weights.clone(), second, 2000, searches=False))
    inverse = torch.linalg.inv(second.double() + 0.03 * second.diagonal().mean() * torch.eye(depth))
    left = weights.double()
    for column in range(depth):
        if column % size == 0:
            step = 2 ** left[:, column : column + size].abs().amax(1).log2().floor() / 4
        rounded = (left[:, column] / step).round().clamp(-7, 7) * step
        assert rounded.tolist() == found[:, column].tolist(), column
        left -= torch.outer(left[:, column] - rounded, inverse[column] / inverse[column, column])
        inverse -= torch.outer(inverse[:, column], inverse[column]) / inverse[column, column]


def test_eval_the_rtl_and_the_images_have_the_stored_bits(torch, mxhw, tiny, run, program):
    import numpy as np

    model, name = uneven(torch, tiny, "gpt2"), "transformer.h.0.mlp.c_proj"
    options = ["--format=mxint4", "--format-b=mxint6", "--block-size=4", "--scale-bits=5", "--rotate"]
    run("tune", "gpt2", *options, f"--include={name}", "-o", "tuned")
    seen = {}
    hook = torch.nn.modules.module.register_module_forward_hook(
        lambda module, given, result: (
            seen.update(x=given[0][0], y=result[0]) if getattr(module, "nx", 0) == 256 else None
        )
    )
    try:
        model.config.n_layer = 1
        model.config.save_pretrained("gpt2")
        run("eval", "tuned", "--tokens=32")
    finally:
        hook.remove()
    np.save("x.npy", seen["x"][:4].numpy())
    program("sim", "mac", "--weights=tuned", "--activations=x.npy", "--results=y.npy")
    assert (seen["y"][:4].numpy() == np.load("y.npy").T).all()

    program("encode", "tuned", "--memh=images")
    stored, entry = tensors_of("tuned"), json.loads(Path("tuned/tuning.json").read_text())["layers"][0]

    def image(port):
        return [int(line, 16) for line in Path(f"images/{name}.weight.{port}.hex").read_text().split()]

    assert image("elems") == stored[f"{name}.weight.mx_elements"].view("<u2").tolist()
    assert image("gain") == stored[f"{name}.weight.mx_gain"].tolist()
    assert image("offset") == (stored[f"{name}.weight.mx_offset"].view("<u4") >> 16).tolist()
    assert image("bias") == stored[f"{name}.weight.mx_bias"].view("<u4").tolist()
    assert image("in_base") == [entry["inputs"]["base"]]
    for words, advice in (
        (["encode", "tuned", "-o", "packed.safetensors"], "only --memh"),
        (["sim", "mac", "--weights=tuned", "--format=mxfp4"], "was tuned for --format mxint4"),
    ):
        done = subprocess.run([program.path, *words], capture_output=True, text=True, check=False)
        assert done.returncode == 2 and advice in done.stderr


@pytest.mark.parametrize(("model_type", "settings"), [("gpt2", {}), ("llama", LLAMA)])
def test_decode_gives_plain_layers_near_the_originals(torch, tiny, run, program, model_type, settings):
    from safetensors.torch import load_file

    original = uneven(torch, tiny, model_type, **settings).state_dict()
    run("tune", model_type, "--format=mxint8", "--block-size=64", "--rotate", "-o", "tuned")
    program("decode", "tuned", "-o", "plain.safetensors", has_json=False)
    plain = load_file("plain.safetensors")
    assert "lm_head.weight" in plain and len(plain) > 16
    for name, values in plain.items():
        assert (values - original.get(name, 0)).square().mean().sqrt() < (0.1 if "bias" in name else 0.01), (
            name
        )


def test_the_head_and_attention_stay_in_fp32_unless_asked(tiny, run):
    tiny("llama", **LLAMA)
    run(
        "tune",
        "llama",
        *INT4,
        "--layer=lm_head=--format mxint8",
        "--layer=qk=--format mxint6 --scale-bits 4",
        "-o",
        "tuned",
    )
    usual, whole = run("eval", "tuned"), run("eval", "tuned", "--include=*", "--attention")
    assert (len(usual["layers"]), len(whole["layers"])) == (14, 19)
    assert usual["calibration"] == {"kind": "tuning", "path": "other.txt", "tokens": 512}
    assert whole["results"][0]["activations"]["clamped_down"] == 0 and 0 < kl(usual) < kl(whole)
    assert kl(run("eval", "tuned", "--weights-only")) < kl(usual)


def test_it_goes_on_after_an_interruption_and_shares_a_pass(torch, tiny, run, monkeypatch):
    tiny("llama", **LLAMA).to(torch.bfloat16).save_pretrained("llama")
    run("tune", "llama", *INT4, "-o", "whole", "--also=second=--format nvfp4")
    tuner, calls = importlib.import_module("mxhw.tune._tuner"), []
    tune_matrix = tuner.tune_matrix

    def interrupted(*given):
        calls.append(1)
        if len(calls) == 6:
            raise KeyboardInterrupt
        return tune_matrix(*given)

    monkeypatch.setattr(tuner, "tune_matrix", interrupted)
    monkeypatch.setattr("mxhw._models._narrow._LEAST_WEIGHTS", 0)  # which changes nothing either
    with pytest.raises(KeyboardInterrupt):
        run("tune", "llama", *INT4, "-o", "parts")
    assert "not finished" in run("eval", "parts", status=2)
    assert "differs in its options" in run("tune", "llama", "-o", "parts", status=2)
    assert run("tune", "llama", *INT4, "-o", "parts")["folders"][0]["resumed"] == 5
    assert len(calls) == 16 and same("parts", "whole")
    run("tune", "llama", "--format=nvfp4", "-o", "alone")
    assert same("alone", "second")


@pytest.mark.parametrize("model_type", ["mixtral", "gpt_oss"])
def test_an_expert_that_saw_no_token_is_stored_too(tiny, run, model_type):
    tiny(model_type, **LLAMA, num_local_experts=8, num_experts_per_tok=1, head_dim=32)
    report = run(
        "tune",
        model_type,
        "--format=mxint6",
        "--scale-mantissa=3",
        "--rotate",
        "--tokens=4",
        "--context=4",
        "-o",
        "tuned",
    )
    assert "no token reached" in report["warnings"][0]
    assert report["folders"][0]["matrices"] == 2 * (4 + 1 + 2 * 8) + 1
    untuned = kl(run("eval", model_type, "--config=--format mxint6 --scale-mantissa 3 --rotate"))
    assert kl(run("eval", "tuned")) < 3 * untuned


def test_dead_channels_and_singular_moments_give_sound_weights(torch, tiny, run):
    model = tiny("llama", **LLAMA)
    first, second = model.model.layers
    first.input_layernorm.weight[:40] = 0
    first.mlp.up_proj.weight.zero_()
    second.mlp.down_proj.weight[:, :32] = 0
    model.save_pretrained("llama")
    Path("other.txt").write_text("w5 " * 600)
    run("tune", "llama", "--format=mxint8", "--rotate", "-o", "tuned", "--also=nv=--format nvfp4")
    untuned = [kl(run("eval", "llama", f"--config=--format {each}")) for each in ("mxint8", "nvfp4")]
    assert kl(run("eval", "tuned")) < 10 * untuned[0] and kl(run("eval", "nv")) < 3 * untuned[1]


def test_what_does_not_suit_gets_advice_and_loses_nothing(torch, tiny, run):
    model = tiny("gpt2")
    run("tune", "gpt2", "--include=c_fc", "-o", "tuned")
    for advice, words in {
        "too short": ["tune", "gpt2", "--tokens=700", "-o", "new"],
        "holds other files": ["tune", "gpt2", "-o", "gpt2"],
        "is a file": ["tune", "gpt2", "-o", "test.txt"],
        "is a list": ["tune", "gpt2", "--format=mxfp4+mxint4", "-o", "new"],
        "power of two": ["tune", "gpt2", "--rotate", "--block-size=24", "-o", "new"],
        "DIR=OPTIONS": ["tune", "gpt2", "--also=--rotate", "-o", "new"],
        "differs in its text": ["tune", "gpt2", "--include=c_fc", "--text=test.txt", "-o", "tuned"],
        "quantised already": ["tune", "tuned", "-o", "new"],
        "settled by its tuning": ["eval", "tuned", "--config=--rotate"],
        "holds no tuning of": ["eval", "tuned", "--include=c_attn"],
    }.items():
        assert advice in run(*words, status=2)
    assert not Path("new").exists()
    before = kl(run("eval", "tuned"))
    Path("gpt2").rename("moved")
    assert "--original" in run("eval", "tuned", status=2)
    assert kl(run("eval", "tuned", "--original=moved")) == before
    model.transformer.h[1].mlp.c_fc.weight[3, 3] = torch.nan
    model.save_pretrained("moved")
    assert "the model has changed" in run("eval", "tuned", "--original=moved", status=2)
    assert "c_fc: its weights hold a NaN" in run("tune", "moved", "-o", "new", status=2)


def test_options_that_are_valid_only_together_reach_the_folder(tiny, run):
    tiny("gpt2")
    options = "--format mxint4 --format-b mxint8 --scale-bits-b 4 --scale-mantissa 4 --scale-mantissa-b 0"
    assert run("tune", "gpt2", *options.split(), "-o", "tuned")["folders"][0]["options"] == options
    assert run("eval", "tuned")["results"][0]["options"] == options
