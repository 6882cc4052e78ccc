"""Runs the model on each window: once in FP32, then once for each configuration."""

import argparse
import math
import statistics
from typing import Any

import torch
from torch.nn import functional

from .._command import Warnings
from .._library import Error
from .._text import Text
from ..torch import BlockCounts, Emulation, Layer, quantize
from ._loading import Window, load_config, load_model, load_windows, logits_of
from ._progress import Progress
from ._report import Json
from ._revision import revision_of

_ROWS_AT_ONCE = 8  # so that a vocabulary's worth of each stays in the cache
_TOKENS_BY_LAYER = 256


class _Reference:
    """The FP32 model's predictions for one window. No other window's are held meanwhile."""

    def __init__(self, model: Any, window: Window) -> None:
        self._model = model
        self._window = window
        self._targets = window.targets.split(_ROWS_AT_ONCE)
        self._predictions = [rows.log_softmax(-1) for rows in logits_of(model, window).split(_ROWS_AT_ONCE)]
        pairs = zip(self._predictions, self._targets, strict=True)
        self.loss = self._mean([functional.nll_loss(*pair, reduction="sum") for pair in pairs])

    def _mean(self, sums: list[torch.Tensor]) -> float:
        return sum(map(float, sums)) / len(self._window.targets)

    def compare(self, emulation: Emulation) -> tuple[float, float]:
        """The mean loss under this arithmetic, and the mean of KL(reference, quantised)."""
        with emulation:
            logits = logits_of(self._model, self._window).split(_ROWS_AT_ONCE)
        losses, divergences = [], []
        for rows, expected, targets in zip(logits, self._predictions, self._targets, strict=True):
            predicted = rows.log_softmax(-1)
            losses.append(functional.nll_loss(predicted, targets, reduction="sum"))
            divergences.append(functional.kl_div(predicted, expected, reduction="sum", log_target=True))
        return self._mean(losses), self._mean(divergences)


def _emulation(model: Any, options: str, arguments: argparse.Namespace) -> Emulation:
    emulation = quantize(
        model,
        options,
        layers=arguments.layers,
        include=arguments.include,
        exclude=arguments.exclude,
        bases=arguments.bases,
        weights_only=arguments.weights_only,
        attention=arguments.attention,
    )
    emulation._warns = False  # the report does, after the last window
    emulation.remove()
    return emulation


def _check_coverage(emulation: Emulation, arguments: argparse.Namespace) -> None:
    if not emulation.layers:
        raise Error("no layer is quantised; name some with --include")
    if unused := emulation._unused_patterns():
        raise Error(f"--layer {unused[0]!r} matches no quantised layer; name a head with --include too")


def _perplexity(losses: list[float]) -> float:
    return float(torch.tensor(losses, dtype=torch.float64).mean().exp())


def _standard_error(samples: list[float]) -> float:
    if len(samples) < 2 or not all(map(math.isfinite, samples)):
        return math.nan
    return statistics.stdev(samples) / math.sqrt(len(samples))


def _totals(layers: list[Layer]) -> Json:
    weights = sum((layer.a for layer in layers if layer.has_weights), BlockCounts())
    inputs = sum((layer.b if layer.has_weights else layer.a + layer.b for layer in layers), BlockCounts())
    return {
        "bits_per_weight": weights.bits / weights.values if weights.values else math.nan,
        "weights": vars(weights),
        "activations": vars(inputs),
    }


def _result(
    options: str, emulation: Emulation, scores: list[tuple[float, float]], reference: list[float]
) -> Json:
    losses, divergences = [loss for loss, _ in scores], [divergence for _, divergence in scores]
    # Windows differ far more than arithmetics do, so each is paired with FP32 on the same window.
    rises = [loss - base for loss, base in zip(losses, reference, strict=True)]
    return {
        "options": options,
        "perplexity": _perplexity(losses),
        "perplexity_error": _perplexity(losses) * _standard_error(rises),
        "kl": sum(divergences) / len(divergences),
        "kl_error": _standard_error(divergences),
        **_totals(list(emulation.layers.values())),
        "window_losses": losses,
        "window_kls": divergences,
    }


def _by_layer(emulation: Emulation, reference: _Reference, progress: Progress) -> list[Json]:
    rows = [{"name": name, **_totals([layer])} for name, layer in emulation.layers.items()]
    for row in rows:
        emulation._only = row["name"]
        row["kl_alone"] = reference.compare(emulation)[1]
        progress.advance()
    return rows


def _warn_of_gaps(emulations: list[Emulation], arguments: argparse.Namespace, warnings: Warnings) -> None:
    if gap := emulations[0]._gap():
        warnings.add(gap)
    if arguments.bases and not any(emulation._bases.were_used for emulation in emulations):
        warnings.add("--bases has no effect, as no activation has a base or a global scale")


def evaluate(arguments: argparse.Namespace, text: Text, warnings: Warnings) -> Json:
    torch.set_num_threads(arguments.jobs)
    revision = revision_of(arguments.model)
    windows = load_windows(arguments, load_config(arguments.model), text, warnings)
    model = load_model(arguments.model, windows)
    emulations = [_emulation(model, options, arguments) for options in arguments.config]

    reference_losses: list[float] = []
    scores: list[list[tuple[float, float]]] = [[] for _ in emulations]
    with torch.inference_mode(), Progress("Evaluating", len(windows) * (1 + len(emulations))) as progress:
        for window in windows:
            reference = _Reference(model, window)
            reference_losses.append(reference.loss)
            progress.advance()
            for emulation, scored in zip(emulations, scores, strict=True):
                scored.append(reference.compare(emulation))
                _check_coverage(emulation, arguments)
                progress.advance()
            del reference
    _warn_of_gaps(emulations, arguments, warnings)
    runs = zip(arguments.config, emulations, scores, strict=True)
    results = [_result(*run, reference_losses) for run in runs]

    evaluation = {
        "model": arguments.model,
        "revision": revision,
        "text": arguments.text,
        "tokens": len(windows) * len(windows[0].tokens),
        "context": len(windows[0].tokens),
        "windows": len(windows),
        "layers": list(emulations[0].layers),
        "left_out": emulations[0].left_out(),
        "warnings": warnings.sentences,
        "reference": {"perplexity": _perplexity(reference_losses), "window_losses": reference_losses},
        "results": results,
    }
    if arguments.by_layer:
        start = Window(windows[0].tokens[:_TOKENS_BY_LAYER], windows[0].given)
        evaluation["tokens_by_layer"] = len(start.tokens)
        passes = sum(len(emulation.layers) for emulation in emulations)
        with torch.inference_mode(), Progress("Each layer alone", passes) as progress:
            reference = _Reference(model, start)
            for result, emulation in zip(results, emulations, strict=True):
                result["by_layer"] = _by_layer(emulation, reference, progress)
    return evaluation
