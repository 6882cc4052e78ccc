"""Keeps a large model's weights in the 16 bits that they are stored in, and widens one block at a time."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import safe_open
from torch import Tensor
from torch.nn import Module
from torch.utils.weak import WeakIdKeyDictionary
from transformers.initialization import no_init_weights

_LEAST_WEIGHTS = 500_000_000  # a smaller model is quicker in FP32, and fits
_TYPE_NAMES = {torch.bfloat16: "BF16", torch.float16: "F16"}

_narrow_of = WeakIdKeyDictionary()  # for the memory of each widened weight


def can_stay_narrow(model: Any, folder: Path) -> bool:
    """Whether the model is large, and loading it in its present type has rounded nothing."""
    if model.dtype not in _TYPE_NAMES or model.num_parameters() < _LEAST_WEIGHTS:
        return False
    files = [safe_open(path, "pt") for path in folder.glob("*.safetensors")]
    types = {file.get_slice(name).get_dtype() for file in files for name in file.keys()}  # noqa: SIM118
    return {each for each in types if "F" in each} == {_TYPE_NAMES[model.dtype]}


def _blocks(module: Module) -> Iterator[Module]:
    for child in module.children():
        yield from child if isinstance(child, torch.nn.ModuleList) else _blocks(child)


def _widen(weights: dict[Tensor, Tensor], *_: Any) -> None:
    for parameter, narrow in weights.items():
        parameter.data = narrow.float()
        _narrow_of[parameter.untyped_storage()] = narrow


def _narrow(weights: dict[Tensor, Tensor], *_: Any) -> None:
    for parameter, narrow in weights.items():
        parameter.data = narrow


def keep_narrow(model: Any) -> None:
    # Computed tables, as of a rotary embedding, must be FP32's. The twin's weights are never touched.
    with no_init_weights():
        twin = transformers.AutoModelForCausalLM.from_config(model.config, dtype=torch.float32)
    stored = model.state_dict()
    for name, buffer in list(model.named_buffers()):
        if buffer.is_floating_point():
            buffer.data = buffer.float() if name in stored else twin.get_buffer(name)

    narrow: dict[Tensor, Tensor] = {}
    for block in _blocks(model):
        weights = {each: each.data for each in block.parameters() if each.ndim >= 2 and each.is_contiguous()}
        block.register_forward_pre_hook(partial(_widen, weights))
        block.register_forward_hook(partial(_narrow, weights), always_call=True)
        narrow |= weights
    for parameter in model.parameters():
        if parameter not in narrow and parameter.is_floating_point():
            parameter.data = parameter.float()


@contextlib.contextmanager
def narrow_for_backward() -> Iterator[None]:
    """Keeps autograd from holding on to every widened weight."""

    def pack(tensor: Tensor) -> Any:
        narrow = _narrow_of.get(tensor.untyped_storage())
        return (
            tensor.detach()
            if narrow is None
            else (narrow, tensor.shape, tensor.stride(), tensor.storage_offset())
        )

    def unpack(saved: Any) -> Any:
        return saved if isinstance(saved, Tensor) else saved[0].float().as_strided(*saved[1:])

    with torch.autograd.graph.saved_tensors_hooks(pack, unpack):
        yield
