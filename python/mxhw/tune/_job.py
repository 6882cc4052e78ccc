"""One call of `mxhw tune`, from the model's name to the finished folders."""

import argparse
import contextlib
import hashlib
from pathlib import Path
from typing import Any

import torch

from .._command import Warnings
from .._library import Error
from .._models._loading import (
    Window,
    is_quantised,
    load_config,
    load_model,
    load_tokenizer,
    load_windows,
    logits_of,
)
from .._models._revision import revision_of
from .._text import Text
from ..torch._bases import Bases
from ..torch._emulation import Emulation, gap_sentence, select
from ..torch._layer import Settings
from . import _sensitivity
from ._folder import Plan, TunedFolder, is_tuned
from ._tuner import Target, Tuner

_STEPS = ("offset", "gain", "search", "gptq")


def _plan(arguments: argparse.Namespace, options: str, windows: list[Window]) -> Plan:
    tokens = torch.stack([window.tokens for window in windows])
    return Plan(
        str(Path(arguments.model).resolve()) if Path(arguments.model).is_dir() else arguments.model,
        revision_of(arguments.model),
        Path(arguments.text).name,
        tokens.numel(),
        tokens.shape[1],
        hashlib.sha256(tokens.numpy().tobytes()).hexdigest(),
        options,
        arguments.layers,
        arguments.include,
        arguments.exclude,
        [step for step in _STEPS if not getattr(arguments, f"no_{step}")],
    )


def _sensitivities(
    model: Any, plan: Plan, windows: list[Window], warnings: Warnings
) -> dict[str, _sensitivity.Sensitivity]:
    try:
        return _sensitivity.measure(model, windows) if set(plan.steps) - {"search"} else {}
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        warnings.add(f"no gradient passes this model ({cause}), so all its tokens and channels count alike")
        return {}


def _attention_bases(model: Any, plan: Plan, window: Window) -> dict[str, dict[str, Any]]:
    """There are none for a model that does attention in its own way."""
    settings = Settings(Bases([], ""), weights_only=False, rounds_inputs=True, threads=1)
    selection = select(model, plan.options, plan.layers, ["qk", "pv"], [], attention=True)
    emulation = Emulation(model, selection, settings, attention=True, warns=False)
    with contextlib.suppress(Error), torch.no_grad(), emulation, emulation.calibrating():
        logits_of(model, window)
    return settings.bases.settled


def tune(
    arguments: argparse.Namespace, outputs: dict[Path, str], text: Text, warnings: Warnings
) -> dict[str, Any]:
    torch.set_num_threads(arguments.jobs)
    if is_tuned(arguments.model) or is_quantised(config := load_config(arguments.model)):
        raise Error(f"{arguments.model} is quantised already; tune its float model")
    windows = load_windows(arguments, config, load_tokenizer(arguments.model), text, warnings)
    with contextlib.ExitStack() as stack:
        folders = [
            stack.enter_context(TunedFolder.writing(path, _plan(arguments, options, windows)))
            for path, options in outputs.items()
        ]
        resumed, plan = [len(folder.entries) for folder in folders], folders[0].plan
        model = load_model(arguments.model, windows)
        targets = [
            Target(select(model, each.plan.options, plan.layers, plan.include, plan.exclude, True), each)
            for each in folders
        ]
        tuner = Tuner(model, targets, windows, _sensitivities(model, plan, windows, warnings))
        tuner.run()
        if not folders[0].entries:
            raise Error("no layer was tuned; name some with --include")
        for folder in folders:
            folder.attention = _attention_bases(model, folder.plan, windows[0])
            folder.finish()

    if unseen := [entry["name"] for entry in folders[0].entries if not entry["tokens"]]:
        warnings.add(
            f"no token reached {len(unseen)} of the experts' matrices, such as {unseen[0]}, "
            "so they are only rounded; give more --tokens"
        )
    if gap := gap_sentence(tuner.left_out()):
        warnings.add(gap)
    return {
        **{name: getattr(plan, name) for name in ("model", "revision", "text", "tokens", "context", "steps")},
        "folders": [
            {
                "folder": str(folder.path),
                "options": folder.plan.options,
                "matrices": len(folder.entries),
                "resumed": count,
                "weights": sum(entry["weights"] for entry in folder.entries),
            }
            for folder, count in zip(folders, resumed, strict=True)
        ],
        "left_out": tuner.left_out(),
        "warnings": warnings.sentences,
    }
