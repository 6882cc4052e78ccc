"""Runs the model on each window: once in FP32, then once for each configuration."""

import argparse
import math
import statistics

import torch
from torch.nn import functional

from .._command import Warnings
from .._library import Error
from .._models._loading import Window, logits_of
from .._progress import Progress
from .._text import Text
from ..torch import BlockCounts, Emulation, Layer
from ..torch._emulation import gap_sentence
from ._report import Json
from ._subjects import Subject, open_subject

_ROWS_AT_ONCE = 8  # so that a vocabulary's worth of each stays in the cache
_TOKENS_BY_LAYER = 256


class _Reference:
    """The FP32 model's predictions for one window, if there is such a model. No other window's are held."""

    def __init__(self, subject: Subject, window: Window) -> None:
        self._model = subject.model
        self._window = window
        self._targets = window.targets.split(_ROWS_AT_ONCE)
        self._predictions: list[torch.Tensor] = []
        self.loss = math.nan
        if subject.original is not None:
            logits = logits_of(subject.original, window).split(_ROWS_AT_ONCE)
            self._predictions = [rows.log_softmax(-1) for rows in logits]
            pairs = zip(self._predictions, self._targets, strict=True)
            self.loss = self._mean([functional.nll_loss(*pair, reduction="sum") for pair in pairs])

    def _mean(self, sums: list[torch.Tensor]) -> float:
        return sum(map(float, sums)) / len(self._window.targets) if sums else math.nan

    def compare(self, emulation: Emulation) -> tuple[float, float]:
        """The mean loss under this arithmetic, and the mean of KL(reference, quantised)."""
        with emulation:
            logits = logits_of(self._model, self._window).split(_ROWS_AT_ONCE)
        losses, divergences = [], []
        for index, (rows, targets) in enumerate(zip(logits, self._targets, strict=True)):
            predicted = rows.log_softmax(-1)
            losses.append(functional.nll_loss(predicted, targets, reduction="sum"))
            if self._predictions:
                expected = self._predictions[index]
                divergences.append(functional.kl_div(predicted, expected, reduction="sum", log_target=True))
        return self._mean(losses), self._mean(divergences)


def _quantised(emulation: Emulation) -> dict[str, Layer]:
    """A checkpoint keeps some layers as floats, and a calibration may reach other experts."""
    return {name: layer for name, layer in emulation.layers.items() if layer.a.blocks}


def _check_coverage(emulation: Emulation, arguments: argparse.Namespace) -> None:
    if not _quantised(emulation):
        raise Error("no layer is quantised; name some with --include")
    if arguments.layers and (unused := emulation._unused_patterns()):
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
    rows = [{"name": name, **_totals([layer])} for name, layer in _quantised(emulation).items()]
    for row in rows:
        emulation._only = row["name"]
        row["kl_alone"] = reference.compare(emulation)[1]
        progress.advance()
    return rows


def _warn_of_gaps(subject: Subject, arguments: argparse.Namespace, warnings: Warnings) -> None:
    if gap := gap_sentence(subject.left_out()):
        warnings.add(gap)
    if arguments.bases and not any(emulation._settings.bases.were_used for emulation in subject.emulations):
        warnings.add("--bases has no effect, as no activation has a base or a global scale")


def evaluate(arguments: argparse.Namespace, text: Text, warnings: Warnings) -> Json:
    torch.set_num_threads(arguments.jobs)
    with open_subject(arguments, text, warnings) as subject:
        return _evaluate(subject, arguments, warnings)


def _evaluate(subject: Subject, arguments: argparse.Namespace, warnings: Warnings) -> Json:
    windows, emulations = subject.windows, subject.emulations
    reference_losses: list[float] = []
    scores: list[list[tuple[float, float]]] = [[] for _ in emulations]
    with torch.inference_mode(), Progress("Evaluating", len(windows) * (1 + len(emulations))) as progress:
        for window in windows:
            reference = _Reference(subject, window)
            reference_losses.append(reference.loss)
            progress.advance()
            for emulation, scored in zip(emulations, scores, strict=True):
                scored.append(reference.compare(emulation))
                _check_coverage(emulation, arguments)
                progress.advance()
            del reference
    _warn_of_gaps(subject, arguments, warnings)
    runs = zip(subject.options, emulations, scores, strict=True)
    results = [_result(*run, reference_losses) for run in runs]

    evaluation = {
        "model": arguments.model,
        "revision": subject.revision,
        "original": subject.original_name,
        "calibration": subject.calibration,
        "text": arguments.text,
        "tokens": len(windows) * len(windows[0].tokens),
        "context": len(windows[0].tokens),
        "windows": len(windows),
        "layers": list(_quantised(emulations[0])),
        "left_out": subject.left_out(),
        "warnings": warnings.sentences,
        "reference": None
        if subject.original is None
        else {"perplexity": _perplexity(reference_losses), "window_losses": reference_losses},
        "results": results,
    }
    if arguments.by_layer:
        start = Window(windows[0].tokens[:_TOKENS_BY_LAYER], windows[0].given)
        evaluation["tokens_by_layer"] = len(start.tokens)
        passes = sum(len(_quantised(emulation)) for emulation in emulations)
        with torch.inference_mode(), Progress("Each layer alone", passes) as progress:
            reference = _Reference(subject, start)
            for result, emulation in zip(results, emulations, strict=True):
                result["by_layer"] = _by_layer(emulation, reference, progress)
    return evaluation
