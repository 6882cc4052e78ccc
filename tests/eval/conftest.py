"""Fixtures for `mxhw eval` and the drop-in. Tests import torch late, so that collection works without it."""

import importlib
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("MXHW", ROOT / "build" / "mxhw")).resolve()
WORDS = [f"w{number}" for number in range(40)]


@pytest.fixture(scope="session")
def mxhw():
    """The Python package, as the build leaves it."""
    sys.path.insert(0, str(PROGRAM.parent / "python"))
    return importlib.import_module("mxhw")


@pytest.fixture
def torch():
    module = importlib.import_module("torch")
    module.manual_seed(1)
    with module.no_grad():
        yield module


@pytest.fixture
def quantize(mxhw, torch):
    return importlib.import_module("mxhw.torch").quantize


@pytest.fixture
def program(tmp_path):
    """Runs the program in the test's own folder, and gives its JSON."""

    def run(*words, path=PROGRAM, has_json=True):
        environment = os.environ | {"MXHW_PYTHON": sys.executable}
        command = [path, *map(str, words), *["--json"] * has_json]
        done = subprocess.run(command, cwd=tmp_path, env=environment, check=True, stdout=subprocess.PIPE)
        return json.loads(done.stdout) if has_json else None

    run.path = PROGRAM
    return run


@pytest.fixture
def capture(mxhw, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["capture_activations.py", *map(str, words)])
        assert importlib.import_module("capture_activations").main() == 0

    return run


@pytest.fixture
def text(tmp_path):
    """100 tokens, a word each."""
    path = tmp_path / "text.txt"
    path.write_text(" ".join(random.Random(1).choices(WORDS, k=100)))
    return path


@pytest.fixture
def tiny(torch, tmp_path):
    """Saves a small random model of a type in the test's folder, with a tokenizer, and gives the model."""
    import tokenizers
    import transformers

    def save(model_type, kind="AutoModelForCausalLM", template="w1 $A", **settings):
        sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
        sizes |= {"vocab_size": len(WORDS), "max_position_embeddings": 32, "initializer_range": 0.2}
        config = transformers.AutoConfig.for_model(model_type, pad_token_id=0, **sizes | settings)
        model = getattr(transformers, kind).from_config(config).eval()
        model.save_pretrained(tmp_path / model_type)
        numbers = {word: number for number, word in enumerate(WORDS)}
        words = tokenizers.Tokenizer(tokenizers.models.WordLevel(numbers, unk_token="w0"))
        words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
        words.post_processor = tokenizers.processors.TemplateProcessing(
            template, special_tokens=[("w1", 1), ("w2", 2)]
        )
        transformers.PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(tmp_path / model_type)
        return model

    return save
