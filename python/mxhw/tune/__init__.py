"""`mxhw tune`, which is also `python -m mxhw.tune`. Its interface is the command line."""

import argparse
import json
import shlex
from pathlib import Path

from .._command import Warnings, check_options, complete_model_options, status_of
from .._config import Config, options_text, result_fields
from .._library import Error
from .._tensors import scan
from .._text import Text


def _spelled(options: str) -> str:
    config = Config.parse(options)
    scan(config, [0])  # which refuses a list of formats
    return options_text(config, result_fields())


def _outputs(arguments: argparse.Namespace) -> dict[Path, str]:
    """Each folder's options."""
    outputs = {Path(arguments.output): _spelled(arguments.options)}
    for rule in arguments.also:
        folder, equals, options = rule.partition("=--")
        options = f"--{options}"
        if not equals or not folder or folder.startswith("-"):
            raise Error(f"--also takes DIR=OPTIONS, such as 'fp4=--format mxfp4 --rotate', not {rule!r}")
        if any(Path(folder).resolve() == other.resolve() for other in outputs):
            raise Error(f"--also names {folder} again; each arithmetic needs a folder of its own")
        check_options("--also", options)
        outputs[Path(folder)] = _spelled(options)
    return outputs


def _tune(arguments: argparse.Namespace) -> None:
    complete_model_options(arguments)
    if not arguments.output:
        raise Error("-o needs a folder's name")
    outputs = _outputs(arguments)
    # Each of these imports takes a while, so bad arguments are reported first.
    with Text(arguments.text) as text:
        from ._folder import check_place

        for folder in outputs:
            check_place(folder)
        from ._job import tune

        report = tune(arguments, outputs, text, Warnings())
    if arguments.json:
        print(json.dumps(report, indent=2), flush=True)
        return
    print(f"Tuned {arguments.model} on {report['tokens']:,} tokens of {arguments.text}.")
    for each in report["folders"]:
        print(f"{each['folder']} is tuned for {each['options']}. Matrices: {each['matrices']}.")
    print(
        f"Measure it on another text with: mxhw eval {shlex.quote(arguments.output)} --text FILE", flush=True
    )


def _run(words: list[str]) -> int:
    return status_of("tune", _tune, words)
