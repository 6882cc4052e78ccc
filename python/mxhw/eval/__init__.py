"""`mxhw eval`, which is also `python -m mxhw.eval`. Its interface is the command line."""

import argparse

from .._command import Warnings, status_of
from .._text import Text
from ._arguments import complete, warn_of_idle_options
from ._report import report_json, report_text


def _evaluate(arguments: argparse.Namespace) -> None:
    complete(arguments)
    # Each of these imports takes a while, so bad arguments are reported first.
    if arguments.identify:
        from .._models._revision import revision_of
        from ..tune._folder import source_of

        print(revision_of(source_of(arguments.model)) or "", flush=True)
        return
    with Text(arguments.text) as text:
        from ._measure import evaluate

        warnings = Warnings()
        warn_of_idle_options(arguments, warnings)
        evaluation = evaluate(arguments, text, warnings)
    print(report_json(evaluation) if arguments.json else report_text(evaluation), flush=True)


def _run(words: list[str]) -> int:
    return status_of("eval", _evaluate, words)
