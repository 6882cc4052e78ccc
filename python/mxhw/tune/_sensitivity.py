"""How much the predictions depend on each layer's inputs and outputs: the diagonal of Fisher's matrix."""

import dataclasses
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module

from .._models._loading import Window, logits_of
from .._models._narrow import narrow_for_backward
from .._progress import Progress

_TOKENS = 2048


@dataclasses.dataclass
class Sensitivity:
    """Sums of squared gradients, for each channel."""

    inputs: Any = 0
    outputs: Any = 0
    at_start: float = 0  # of a window, where a model parks its attention
    elsewhere: float = 0  # for one token

    def add(self, is_input: bool, gradient: Tensor) -> None:
        squares = gradient[0].square()
        if not is_input:
            self.outputs = self.outputs + squares.sum(0)
            return
        self.inputs = self.inputs + squares.sum(0)
        self.at_start += float(squares[0].sum())
        self.elsewhere += float(squares[1:].sum(1).mean())

    def suits(self, weights: Tensor) -> bool:
        sums = self.outputs, self.inputs
        if not all(isinstance(each, Tensor) and each.isfinite().all() for each in sums):
            return False
        return self.elsewhere > 0 and tuple(map(len, sums)) == weights.shape

    @property
    def start_weight(self) -> float:
        """As how many tokens the first of a window counts."""
        return max(self.at_start / self.elsewhere, 1)


def _is_by_token(values: Any, tokens: int) -> bool:
    return (
        isinstance(values, Tensor)
        and values.requires_grad
        and values.ndim == 3
        and values.shape[:2] == (1, tokens)
    )


def _watch_input(sums: Sensitivity, tokens: int, _module: Module, args: Any) -> Any:
    if not args or not _is_by_token(args[0], tokens):
        return None
    own = args[0].view_as(args[0])  # other layers may read the same tensor
    own.register_hook(partial(sums.add, True))
    return own, *args[1:]


def _watch_output(sums: Sensitivity, tokens: int, _module: Module, _args: Any, output: Any) -> None:
    if _is_by_token(output, tokens):
        output.register_hook(partial(sums.add, False))


def measure(model: Any, windows: list[Window]) -> dict[str, Sensitivity]:
    """By the name of each layer's weight. Experts, which see only some tokens, have none."""
    tokens, found = len(windows[0].tokens), {}
    windows = windows[: max(_TOKENS // tokens, 1)]
    embedding = model.get_input_embeddings()
    hooks = [embedding.register_forward_hook(lambda _module, _args, output: output.requires_grad_().clone())]
    for name, module in model.named_modules():
        if module is not embedding and getattr(getattr(module, "weight", None), "ndim", 0) == 2:
            sums = found[f"{name}.weight"] = Sensitivity()
            hooks.append(module.register_forward_pre_hook(partial(_watch_input, sums, tokens)))
            hooks.append(module.register_forward_hook(partial(_watch_output, sums, tokens)))
    random = torch.Generator().manual_seed(0)
    try:
        with (
            torch.enable_grad(),
            narrow_for_backward(),
            Progress("Weighing the layers", len(windows)) as progress,
        ):
            for window in windows:
                logits = logits_of(model, window)
                # The gradient of the cross-entropy, for tokens drawn from the model's own predictions.
                gradient = logits.detach().softmax(-1)
                drawn = torch.searchsorted(
                    gradient.cumsum(-1), torch.rand(len(gradient), 1, generator=random)
                )
                gradient[torch.arange(len(gradient)), drawn[:, 0].clamp(max=gradient.shape[1] - 1)] -= 1
                logits.backward(gradient)
                progress.advance()
    finally:
        for hook in hooks:
            hook.remove()
    return found
