"""`mxhw run`, which is also `python -m mxhw.run`. Its interface is the command line."""

import argparse
from pathlib import Path

from .._command import status_of
from .._compiled._folder import CompiledFolder


def _start(arguments: argparse.Namespace) -> None:
    # Importing torch takes a while, so a wrong folder is reported first.
    folder = CompiledFolder(Path(arguments.dir))
    from ._generate import generate

    generate(folder, arguments)


def _run(words: list[str]) -> int:
    return status_of("run", _start, words)
