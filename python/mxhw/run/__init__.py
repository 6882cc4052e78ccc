"""`mxhw run`, which is also `python -m mxhw.run`. Its interface is the command line."""

import argparse
from pathlib import Path

from .._command import status_of
from .._compiled._folder import CompiledFolder
from .._library import Error


def _start(arguments: argparse.Namespace) -> None:
    # Importing torch takes a while, so bad arguments are reported first.
    if arguments.prompt != arguments.prompt.encode(errors="replace").decode():
        raise Error("--prompt is not UTF-8")
    folder = CompiledFolder(Path(arguments.dir))
    from ._generate import generate

    generate(folder, arguments)


def _run(words: list[str]) -> int:
    return status_of("run", _start, words)
