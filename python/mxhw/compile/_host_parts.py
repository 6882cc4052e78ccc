"""Writes what the host needs of a model: the tensors that the engine lacks, its settings and tokenizer."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from .._config import options_text, result_fields
from .._library import Error
from .._models._hollow import tensors_of
from .._models._loading import Window, load_config, load_model, load_tokenizer
from ..torch._emulation import select
from ..torch._stored import fingerprint
from ..torch._weights import matrices
from ..tune._folder import TunedFolder

VOCABULARY = "vocabulary"


def _check_unchanged(model: Any, folder: TunedFolder) -> None:
    for parameter, matrix in matrices(model).items():
        name = matrix.names[0]
        first = parameter.reshape(-1, *parameter.shape[-2:])[0]
        is_whole = any(
            entry["weights"] == first.numel() for entry in folder.entries if entry["parameter"] == name
        )
        if is_whole and not any(folder.has(name, fingerprint(each)) for each in (first, first.T)):
            raise Error(
                f"{name} is not what {folder.path} was tuned from, so the model has changed; tune it again"
            )


def _vocabulary(tokenizer: Any, size: int) -> Tensor:
    """Each token's text and a zero byte. A token is read after another, so that it keeps a leading space."""
    start = tokenizer.decode([0])
    texts = tokenizer.batch_decode([[0, token] for token in range(min(size, len(tokenizer)))])
    texts = [text.removeprefix(start).replace("\0", "") for text in texts] + [""] * (size - len(texts))
    return torch.frombuffer(bytearray("\0".join([*texts, ""]).encode()), dtype=torch.uint8)


def _host_tensors(model: Any, on_engine: set[str]) -> Iterator[tuple[str, Tensor]]:
    """A head that is tied to the embeddings is needed for them too. BF16 serves where it changes nothing."""
    seen = {parameter for parameter, matrix in matrices(model).items() if on_engine.issuperset(matrix.names)}
    for name, holder, key in tensors_of(model):
        if (tensor := holder[key]) not in seen:
            seen.add(tensor)
            tensor = tensor.detach().float() if tensor.is_floating_point() else tensor
            is_narrow = tensor.is_floating_point() and tensor.bfloat16().float().equal(tensor)
            yield name, tensor.bfloat16() if is_narrow else tensor


def _attention(model: Any, tuned: TunedFolder) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each operand's base and g, and the arithmetic that they were calibrated for."""
    selection = select(model, tuned.plan.options, tuned.plan.layers, [], [], attention=True)
    for name, calibration in tuned.attention.items():
        config = selection.config_of(name.rpartition(".")[0])
        yield name, calibration | {"options": options_text(config, result_fields())}


def _settings(values: dict[str, Any]) -> dict[str, float | str]:
    return {
        name: value
        for name, value in values.items()
        if name[0] != "_"
        and (isinstance(value, str) or (isinstance(value, int | float) and math.isfinite(value)))
    }


def export(request: dict[str, Any]) -> dict[str, Any]:
    tuned, scratch = TunedFolder.open(Path(request["tuned"])), Path(request["folder"])
    name, revision = tuned.plan.model, tuned.plan.revision
    config, tokenizer = load_config(name, revision), load_tokenizer(name, revision)
    model = load_model(name, [Window(torch.tensor([0, 1, 0, 1]), 1)], revision)
    _check_unchanged(model, tuned)
    config.save_pretrained(scratch / "model")
    tokenizer.save_pretrained(scratch / "model")
    vocabulary = _vocabulary(tokenizer, model.get_input_embeddings().num_embeddings)
    tensors = []
    for number, (own, tensor) in enumerate(
        [*_host_tensors(model, set(request["layers"])), (VOCABULARY, vocabulary)]
    ):
        tensor.contiguous().reshape(-1).view(torch.uint8).numpy().tofile(scratch / str(number))
        tensors.append({"name": own, "type": str(tensor.dtype).removeprefix("torch."), "shape": tensor.shape})
    rope = getattr(config, "rope_parameters", None) or {}
    return {
        "tensors": tensors,
        "settings": _settings(config.to_dict() | rope),
        "attention": dict(_attention(model, tuned)),
        "calibration": {"path": tuned.plan.text, "tokens": tuned.plan.tokens},
    }
