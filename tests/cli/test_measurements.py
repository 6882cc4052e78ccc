"""The scripts and tools that measure real models."""

import importlib
import subprocess
import sys

import numpy as np
import pytest
from data_files import Mxfp4, gaussian
from safetensors.numpy import load_file, save_file


@pytest.fixture
def script(root, mxhw, monkeypatch):
    """Imports a script, so that torch is loaded once for all the tests."""
    monkeypatch.syspath_prepend(mxhw.path.parent / "python")
    monkeypatch.syspath_prepend(root / "scripts")
    return importlib.import_module


@pytest.fixture
def run_main(script, monkeypatch):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return script(name).main()

    return run


@pytest.fixture
def tiny_opt(tmp_path):
    import tokenizers
    import torch
    import transformers

    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0, "a": 1, "b": 2}, unk_token="?"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(tmp_path / "opt")
    torch.manual_seed(1)
    sizes = {"hidden_size": 32, "ffn_dim": 64, "num_attention_heads": 2, "max_position_embeddings": 4}
    model = transformers.OPTForCausalLM(transformers.OPTConfig(vocab_size=3, num_hidden_layers=1, **sizes))
    model.save_pretrained(tmp_path / "opt")
    return model


@pytest.mark.torch
def test_capture_records_the_input_of_each_linear_layer(run_main, tiny_opt, mxhw, tmp_path):
    (tmp_path / "text").write_bytes(b"\xef\xbb\xbfa b\r\nb a a b b a")
    output = tmp_path / "a.safetensors"
    assert (
        run_main("capture_activations", tmp_path / "opt", tmp_path / "text", "-o", output, "--tokens", 6) == 0
    )

    recorded = load_file(output)
    fc1 = tiny_opt.model.decoder.layers[0].fc1
    relu = np.maximum(
        recorded["decoder.layers.0.fc1"] @ fc1.weight.numpy(force=True).T + fc1.bias.numpy(force=True), 0
    )
    assert relu.shape == (6, 64)
    np.testing.assert_allclose(recorded["decoder.layers.0.fc2"], relu, atol=1e-5)
    # The second pass starts with the same two words as the first, if the byte-order mark is no word.
    np.testing.assert_allclose(relu[4:], relu[:2], atol=1e-5)
    report = mxhw.json("analyze", output)
    assert (report["content"], len(report["results"][0]["tensors"])) == ("activations", 6)


@pytest.mark.torch
def test_capture_records_attentions_operands(run_main, tiny_opt, mxhw, tmp_path):
    (tmp_path / "text").write_text("a b b a b a")
    output = tmp_path / "a.safetensors"
    assert (
        run_main("capture_activations", tmp_path / "opt", tmp_path / "text", "-o", output, "--attention") == 0
    )

    recorded = {name.partition("self_attn.")[2]: values for name, values in load_file(output).items()}
    query, key, softmax = (recorded[name] for name in ("qk.query", "qk.key", "pv.softmax"))
    assert (query.shape, softmax.shape, recorded["pv.value"].shape) == ((6, 2, 16), (6, 2, 4), (2, 32, 4))
    # OPT scales the query before the product. The second pass has two tokens.
    for number, tokens in enumerate((slice(0, 4), slice(4, 6))):
        shares = np.tril(np.exp(np.einsum("qhd,khd->hqk", query[tokens], key[tokens])))
        shares /= shares.sum(-1, keepdims=True)
        np.testing.assert_allclose(softmax[tokens, :, : shares.shape[1]], shares.swapaxes(0, 1), atol=1e-6)
        mixed = np.einsum("qhk,hdk->qhd", softmax[tokens], recorded["pv.value"][number].reshape(2, 16, 4))
        np.testing.assert_allclose(mixed.reshape(-1, 32), recorded["out_proj"][tokens], atol=1e-6)
    assert len(mxhw.json("analyze", output)["results"][0]["tensors"]) == 6 + 4


def test_capture_does_not_replace_what_it_reads(run_main, tmp_path, capsys):
    for name in ("text", "model.safetensors"):
        (tmp_path / name).write_text("a b")
        assert run_main("capture_activations", tmp_path, tmp_path / "text", "-o", tmp_path / name) == 2
        assert "give another -o" in capsys.readouterr().err
        assert (tmp_path / name).read_text() == "a b"


@pytest.mark.parametrize(
    ("contents", "cause"), [(b" \n", "no text"), (b"caf\xe9", "not UTF-8"), (b"a\0b\0", "UTF-16")]
)
def test_capture_names_a_bad_text(run_main, tmp_path, capsys, contents, cause):
    (tmp_path / "text").write_bytes(contents)
    assert run_main("capture_activations", tmp_path, tmp_path / "text", "-o", tmp_path / "out") == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.torch
def test_a_model_with_only_pickles_is_converted(script, tiny_opt, tmp_path, monkeypatch):
    import torch

    snapshot = tmp_path / "opt"
    (snapshot / "model.safetensors").unlink()
    torch.save(tiny_opt.state_dict(), snapshot / "pytorch_model.bin")
    fetch_model = script("fetch_model")
    monkeypatch.setattr(fetch_model, "snapshot_download", lambda *_, **__: snapshot)
    monkeypatch.setattr(fetch_model.constants, "HF_ASSETS_CACHE", tmp_path / "assets")
    folder = fetch_model.fetch("some/model")
    converted = load_file(folder / "model.safetensors")
    assert (folder.name, (folder / "config.json").exists()) == (snapshot.name, True)
    assert all(np.array_equal(converted[name], tensor) for name, tensor in tiny_opt.state_dict().items())


@pytest.mark.integration
def test_gpt2_gives_the_published_row(script, mxhw):
    gpt2 = script("fetch_model").fetch("openai-community/gpt2")
    results = mxhw.json("analyze", gpt2, "--block-size", "1,2,4,8,16,32,64,128,256")["results"]
    assert [result["b_min"] for result in results] == [5, 5, 5, 4, 4, 4, 4, 4, 4]
    assert (results[5]["blocks"], len(results[5]["tensors"])) == (2_654_208, 48)


@pytest.mark.torch
def test_replicate_marks_differences_and_never_fills_in(
    script, run_main, tiny_opt, mxhw, tmp_path, monkeypatch, capsys
):
    replicate = script("replicate")

    def fetch(name):
        if name != "openai-community/gpt2":
            raise replicate.FetchError("refused")
        return tmp_path / "opt"

    (tmp_path / "text").write_text("a b a")
    monkeypatch.setattr(replicate, "SAMPLE_TEXT", tmp_path / "text")
    monkeypatch.setattr(replicate, "fetch", fetch)
    assert run_main("replicate", "--program", mxhw.path) == 1
    output = capsys.readouterr()
    assert "gpt2 did not give its published figures" in output.err
    assert "| 6 (!) " in output.out
    not_run = [line for line in output.out.splitlines() if "not run" in line]
    assert len(not_run) == 4 * 3 + 1
    assert not any(letter.isdigit() for line in not_run for letter in line.partition("not run")[2])


def test_accumulator_error_is_far_below_the_quantisations(mxhw, tmp_path):
    weights = gaussian(400, 1024)
    save_file({"fc.weight": weights}, tmp_path / "x.safetensors")
    tool = mxhw.path.with_name("accumulator_error")
    output = subprocess.run(
        [tool, tmp_path / "x.safetensors"], check=True, capture_output=True, text=True
    ).stdout
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in output.splitlines()[2:-2]]
    rms = {(row[0], row[1]): float(row[2]) for row in rows}

    # Both operands are Gaussian, so their errors are alike and add in power.
    one_operand = np.linalg.norm(Mxfp4(weights).decoded - weights) / np.linalg.norm(weights)
    assert rms["mxfp4 by mxfp4", "quantisation"] == pytest.approx(2**0.5 * one_operand, rel=0.2)
    exact, fp32, truncate = (
        rms["mxfp8_e4m3 by mxfp8_e4m3", f"--acc {name}"] for name in ("exact", "fp32", "truncate")
    )
    assert 0 < exact < 2**-24
    assert exact < fp32 < truncate < 1e-3
