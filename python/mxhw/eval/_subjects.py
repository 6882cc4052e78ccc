"""What `eval` runs: a float model, a tuned or compiled folder, or a quantised checkpoint."""

import argparse
import contextlib
import dataclasses
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from .._command import Warnings
from .._compiled._decoding import Decoding
from .._compiled._folder import CompiledFolder, is_compiled
from .._config import Config
from .._library import Error
from .._models._loading import (
    Window,
    as_windows,
    is_quantised,
    load_config,
    load_model,
    load_tokenizer,
    load_windows,
    logits_of,
)
from .._models._revision import revision_of
from .._progress import Progress
from .._text import Text
from .._tuning import needs_calibration
from ..torch._emulation import Emulation, select, settings_for
from ..torch._layer import Settings
from ..torch._stored import Store
from ..tune._folder import TunedFolder, is_tuned
from ._checkpoint import Checkpoint, CheckpointBits
from ._report import Json

_BUILT_IN_TEXT = Path(__file__).with_name("calibration.txt")
_CALIBRATION_TOKENS = 512


@dataclasses.dataclass
class Subject:
    model: Any
    windows: list[Window]
    options: list[str]
    emulations: list[Emulation]  # one for each of the options
    original: Any  # the float model, or None
    original_name: str | None
    revision: str | None
    calibration: Json | None
    bits: CheckpointBits | None = None

    def left_out(self) -> list[str]:
        return self.bits.unused() if self.bits else self.emulations[0].left_out()


def _settings(model: Any, arguments: argparse.Namespace, store: Store | None = None) -> Settings:
    return settings_for(
        model, arguments.bases, arguments.weights_only, arguments.attention, rounds_inputs=True, store=store
    )


def _emulation(
    model: Any, options: str, arguments: argparse.Namespace, include: list[str], store: Store | None = None
) -> Emulation:
    """It does not warn of what was left out, as the report does so after the last window."""
    settings = _settings(model, arguments, store)
    selection = select(model, options, arguments.layers, include, arguments.exclude, arguments.attention)
    return Emulation(model, selection, settings, arguments.attention, warns=False)


def _needs_bases(options: str, arguments: argparse.Namespace) -> bool:
    configs = [Config.parse(each) for each in (options, *arguments.layers.values())]
    operands = [config.operand_b() for config in configs] + (configs if arguments.attention else [])
    return not arguments.weights_only and any(map(needs_calibration, operands))


def _calibrate(subject: Subject, tokenizer: Any, arguments: argparse.Namespace, warnings: Warnings) -> None:
    """On tokens that are not the text's, so that none of its tokens changes an earlier one's result."""
    needy = [
        each
        for each, options in zip(subject.emulations, subject.options, strict=True)
        if _needs_bases(options, arguments)
    ]
    if arguments.calibration and not needy:
        warnings.add("--calibration has no effect, as no activation has a base or a global scale")
    if arguments.bases:
        subject.calibration = {"kind": "files", "path": ", ".join(arguments.bases)}
    if arguments.bases or not needy:
        return
    with Text(arguments.calibration or _BUILT_IN_TEXT) as text:
        tokens = text.tokens(tokenizer, _CALIBRATION_TOKENS)
    windows = as_windows(tokenizer, tokens, len(subject.windows[0].tokens))
    with torch.inference_mode(), Progress("Calibrating", len(needy) * len(windows)) as progress:
        for emulation in needy:
            for window in windows:
                with emulation, emulation.calibrating():
                    logits_of(subject.model, window)
                progress.advance()
    source = (
        {"kind": "text", "path": arguments.calibration} if arguments.calibration else {"kind": "built-in"}
    )
    subject.calibration = source | {"tokens": len(tokens)}


def _refuse(arguments: argparse.Namespace, options: tuple[str, ...], reason: str) -> None:
    for option in options:
        if getattr(arguments, option):
            raise Error(f"--{option.replace('_', '-')} does not go with {arguments.model}, {reason}")


def _float_model(arguments: argparse.Namespace, config: Any, text: Text, warnings: Warnings) -> Subject:
    _refuse(arguments, ("original",), "which is a float model itself")
    tokenizer = load_tokenizer(arguments.model)
    windows = load_windows(arguments, config, tokenizer, text, warnings)
    model, options = load_model(arguments.model, windows), arguments.config or ["--format mxfp4"]
    emulations = [_emulation(model, each, arguments, arguments.include) for each in options]
    subject = Subject(
        model, windows, options, emulations, model, arguments.model, revision_of(arguments.model), None
    )
    _calibrate(subject, tokenizer, arguments, warnings)
    return subject


def _tuned(arguments: argparse.Namespace, text: Text, warnings: Warnings) -> Subject:
    _refuse(
        arguments, ("config", "layer", "bases", "calibration"), "whose arithmetic was settled by its tuning"
    )
    folder = TunedFolder.open(Path(arguments.model))
    plan = folder.plan
    name, revision = (
        (arguments.original, revision_of(arguments.original))
        if arguments.original
        else (plan.model, plan.revision)
    )
    if not arguments.original and revision is None and not Path(name).is_dir():
        raise Error(
            f"{arguments.model} was tuned from {name}, which is gone; give its new place with --original"
        )
    config = load_config(name, revision)
    windows = load_windows(arguments, config, load_tokenizer(name, revision), text, warnings)
    model = load_model(name, windows, revision)
    if arguments.attention and not folder.attention:
        raise Error(
            f"--attention needs bases that {arguments.model} lacks, as its model has its own attention"
        )
    # A pattern for attention's products names nothing while they stay in FP32.
    include, exclude = arguments.include or plan.include, arguments.exclude + plan.exclude
    selection = select(model, plan.options, plan.layers, include, exclude, attention=True)
    settings = _settings(model, arguments, folder)
    settings.bases.settled = folder.attention
    emulation = Emulation(model, selection, settings, arguments.attention, warns=False)
    calibration = {"kind": "tuning", "path": plan.text, "tokens": plan.tokens}
    return Subject(model, windows, [plan.options], [emulation], model, name, revision, calibration)


def _original_of(folder: CompiledFolder, arguments: argparse.Namespace, windows: list[Window]) -> Any:
    name, revision = (arguments.original, None) if arguments.original else folder.source
    load_config(name, revision)
    original = load_model(name, windows, revision)
    if not folder.is_from(original):
        raise Error(f"{name} is not the model that {arguments.model} was compiled from")
    return original


def _compiled(arguments: argparse.Namespace, text: Text, warnings: Warnings) -> Subject:
    settled = ("config", "layer", "bases", "calibration", "include", "exclude", "weights_only")
    _refuse(arguments, settled, "which runs as it was compiled")
    folder = CompiledFolder(Path(arguments.model))
    model, (name, revision) = folder.load_model(), folder.source
    windows = load_windows(arguments, model.config, folder.load_tokenizer(), text, warnings, folder.capacity)
    try:
        original = _original_of(folder, arguments, windows)
    except Error as error:
        if arguments.original or arguments.by_layer:
            raise
        warnings.add(f"there is no float model to compare with: {error}")
        original = None
    emulation = Decoding(model, folder, arguments.jobs)
    compared = None if original is None else arguments.original or name
    calibration = {"kind": "tuning", **folder.calibration}
    return Subject(
        model, windows, [folder.arithmetic], [emulation], original, compared, revision, calibration
    )


def _checkpoint(
    arguments: argparse.Namespace, config: Any, text: Text, scratch: Path, warnings: Warnings
) -> Subject:
    _refuse(arguments, ("layer",), "whose weights keep their bits")
    if not arguments.original:
        _refuse(arguments, ("by_layer",), "unless --original names its float model")
    tokenizer = load_tokenizer(arguments.model)
    windows = load_windows(arguments, config, tokenizer, text, warnings)
    checkpoint = Checkpoint(arguments.model, config, scratch)
    model = load_model(str(checkpoint.decoded), windows)
    if arguments.original and is_quantised(load_config(arguments.original)):
        raise Error(f"--original {arguments.original} is quantised too; give the float model")
    original = load_model(arguments.original, windows) if arguments.original else None
    if (
        original is not None
        and original.get_input_embeddings().weight.shape != model.get_input_embeddings().weight.shape
    ):
        raise Error(f"--original {arguments.original} is another model than that of {arguments.model}")
    options = [f"{checkpoint.options} {each}".strip() for each in arguments.config or [""]]
    subject = Subject(
        model, windows, options, [], original, arguments.original, revision_of(arguments.model), None
    )
    for each in options:
        subject.bits = checkpoint.bits(
            Config.parse(each), takes_g=not arguments.bases and not arguments.calibration
        )
        # Whatever the checkpoint has quantised is so here, a head too.
        subject.emulations.append(
            _emulation(model, each, arguments, arguments.include or ["*"], subject.bits)
        )
    _calibrate(subject, tokenizer, arguments, warnings)
    if subject.calibration and subject.bits and subject.bits.has_input_scales:
        subject.calibration = {"kind": "files", "path": f"of {arguments.model}"}
    return subject


@contextlib.contextmanager
def open_subject(arguments: argparse.Namespace, text: Text, warnings: Warnings) -> Iterator[Subject]:
    if is_compiled(arguments.model):
        yield _compiled(arguments, text, warnings)
    elif is_tuned(arguments.model):
        yield _tuned(arguments, text, warnings)
    elif is_quantised(config := load_config(arguments.model)):
        with tempfile.TemporaryDirectory(prefix="mxhw-") as scratch:
            yield _checkpoint(arguments, config, text, Path(scratch), warnings)
    else:
        yield _float_model(arguments, config, text, warnings)
