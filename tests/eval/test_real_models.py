"""Trained models: GPT-2, from the hub, and the example's classifier."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.torch

ROOT = Path(__file__).resolve().parents[2]
GPT2 = "openai-community/gpt2"


def test_gpt2_loses_more_to_coarser_formats(program):
    configs = ["--format mxfp4", "--scale-bits 5 --acc exact", "--format nvfp4", "--format mxint8"]
    words = ["--text", ROOT / "LICENSE", "--tokens", 128, "--context", 64]
    report = program("eval", GPT2, *words, *(f"--config={options}" for options in configs))
    mxfp4, narrow, nvfp4, mxint8 = (result["kl"] for result in report["results"])
    assert len(report["layers"]) == 48
    assert re.fullmatch("[0-9a-f]{40}", report["revision"])
    command = [sys.executable, "-m", "mxhw.eval", GPT2, "--text=unread", "--identify"]
    assert (
        subprocess.check_output(command, cwd=program.path.parent / "python", text=True)
        == report["revision"] + "\n"
    )
    assert 0 < 10 * mxint8 < nvfp4 < mxfp4, json.dumps(report["results"])
    assert narrow == pytest.approx(mxfp4, rel=0.25)


def test_a_layer_of_gpt2_gives_the_bits_of_the_rtl(torch, quantize, program, tmp_path):
    import transformers

    options = "--scale-mantissa 4 --format-b nvfp4"
    tokens = transformers.AutoTokenizer.from_pretrained(GPT2)("The scale is shared", return_tensors="pt")
    model = transformers.AutoModel.from_pretrained(GPT2)
    layer, seen = model.h[3].attn.c_proj, []
    layer.register_forward_hook(lambda _, inputs, output: seen.extend([inputs[0][0], output[0]]))
    layer.bias.zero_()  # adding it would round away differences in the last bits
    with quantize(model, options):
        model(**tokens)
    np.save(tmp_path / "weights.npy", layer.weight.T.numpy(force=True))
    np.save(tmp_path / "inputs.npy", seen[0].numpy())

    files = ["--weights", "weights.npy", "--activations", "inputs.npy", "--results", "rtl.npy"]
    program("sim", "mac", *options.split(), *files)
    rtl = np.load(tmp_path / "rtl.npy").T
    assert rtl.shape == (4, 768)
    assert np.array_equal(rtl.view(np.uint32), seen[1].numpy().view(np.uint32))


def test_the_classifier_example(mxhw, capsys):
    runpy.run_path(ROOT / "examples" / "torch" / "classifier.py")
    rows = [re.findall(r"([0-9.]+)%", line) for line in capsys.readouterr().out.splitlines()]
    accuracies, errors = np.array(rows, float).T
    assert min(accuracies) > 85
    assert 0 == errors[0] < errors[1] < min(errors[2:])  # FP32, then 8 bits, then 4
