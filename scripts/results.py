#!/usr/bin/env python3
"""Run the commands on the manual's pages of results, and write what they print below them.

docs/developers/manual.md describes the marks on a page. A result whose commands fail keeps its old figures.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RESULT = re.compile(
    r"(?P<head><!-- result (?P<name>[\w-]+):?(?P<facts>.*?) -->\n```sh\n(?P<commands>.*?)^```\n)"
    r"(?P<body>.*?)(?=^<!-- end -->)",
    re.DOTALL | re.MULTILINE,
)
EXCERPT = re.compile(
    r"(?P<head><!-- excerpt (?P<name>[\w-]+) -->\n)(?P<body>.*?)(?=^<!-- end -->)", re.DOTALL | re.MULTILINE
)
INPUTS = ("LIBERTY", "SRAM", "PDK", "TEXT")
# A page's own `make` must measure what the page says, whatever was given to the outer one.
HIDDEN = (
    "MAKEFLAGS",
    "MAKELEVEL",
    "ONLY",
    "MODEL",
    "SEED",
    "ADD_LIBERTY",
    "STUDY_FLAGS",
    "TUNE_TEXT",
    *INPUTS,
)


class Error(Exception):
    pass


@dataclass(frozen=True)
class Result:
    page: Path
    name: str
    facts: list[str]
    commands: str
    body: str

    def inputs(self) -> list[str]:
        return [name for name in INPUTS if f"${name}" in self.commands]


def read_results(root: Path) -> list[Result]:
    return [
        Result(page, found["name"], found["facts"].split(), found["commands"], found["body"])
        for page in sorted((root / "docs" / "results").glob("*.md"))
        for found in RESULT.finditer(page.read_text())
    ]


def choose(results: list[Result], only: str) -> list[Result]:
    wanted = set(only.replace(",", " ").split())
    if unknown := wanted - {result.name for result in results}:
        names = ", ".join(result.name for result in results)
        raise Error(f"no result is named {min(unknown)}; they are {names}")
    chosen = [result for result in results if result.name in wanted or not wanted]
    for result in chosen:
        for name in result.inputs():
            if not os.path.exists(os.environ.get(name, "")):
                raise Error(f"{result.name} needs {name}=FILE; {result.page.name} says which")
    return chosen


Shell = Callable[[str], str]


def shell_for(result: Result, root: Path, program: Path) -> Shell:
    environment = {name: value for name, value in os.environ.items() if name not in HIDDEN}
    environment |= {name: os.path.abspath(os.environ[name]) for name in result.inputs()}
    environment["PATH"] = f"{program.absolute().parent}:{environment['PATH']}"

    def run(commands: str) -> str:
        bash = ["bash", "-euo", "pipefail", "-c", commands]
        return subprocess.check_output(bash, cwd=root, env=environment, text=True).strip("\n")

    return run


def synthesis(run: Shell) -> str:
    flow = json.loads(run('mxhw synth scale-unpack ${LIBERTY:+--liberty "$LIBERTY"} --json'))
    return f"{flow['yosys'].partition(' (')[0]}; {flow['opensta']}; the cell library `{flow['library']}`"


FACTS: dict[str, Callable[[Shell], str]] = {
    "synthesis": synthesis,
    "yosys": lambda run: run("yosys -V").partition(" (")[0],
    "verilator": lambda run: " ".join(run("verilator --version").split()[:2]),
    "openroad": lambda run: "OpenROAD " + run("openroad -version"),
    "processor": lambda run: run("LC_ALL=C lscpu | sed -n 's/^Model name: *//p'"),
    "text": lambda run: "the text `" + run('basename "$TEXT"') + "`",
}


def measure(result: Result, run: Shell) -> str:
    stamp = "; ".join([run("mxhw --version"), *(FACTS[fact](run) for fact in result.facts)])
    output = run(result.commands)
    if not output:
        raise Error("its commands printed nothing")
    if not re.search(r"^\|", output, re.MULTILINE):
        output = f"```text\n{output}\n```"
    return f"\n{output}\n\n*Measured with {stamp}.*\n"


def with_bodies(text: str, marks: re.Pattern[str], body: Callable[[str, str], str]) -> str:
    return marks.sub(lambda found: found["head"] + body(found["name"], found["body"]), text)


def store(result: Result, body: str) -> None:
    """The page is read again, as it may have been edited during a long measurement."""
    text = with_bodies(
        result.page.read_text(), RESULT, lambda name, old: body if name == result.name else old
    )
    result.page.write_text(text)


def rows_of(markdown: str) -> list[list[str]]:
    lines = [line for line in markdown.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def excerpt(old: str, source: Result) -> str:
    """The rows and columns of `old`, with the source's figures. Left-aligned columns name a row."""
    header, rule, *rows = rows_of(old)
    names, _, *figures = rows_of(source.body)
    if missing := set(header) - set(names):
        raise Error(f"README.md quotes the column '{min(missing)}', which {source.name} lacks")
    candidates = [[row[names.index(name)] for name in header] for row in figures]

    def key(row: list[str]) -> tuple[str, ...]:
        return tuple(cell for cell, align in zip(row, rule, strict=True) if not align.endswith(":"))

    by_key = {key(row): row for row in candidates}
    if lost := [row for row in rows if key(row) not in by_key]:
        raise Error(f"README.md quotes the row {key(lost[0])}, which {source.name} lacks")
    table = "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *(by_key[key(row)] for row in rows)])
    return f"\n{table}\n{source.body.splitlines()[-1]}\n"


def readme_with_excerpts(root: Path) -> str:
    sources = {result.name: result for result in read_results(root)}
    return with_bodies(
        (root / "README.md").read_text(), EXCERPT, lambda name, old: excerpt(old, sources[name])
    )


def refresh(root: Path, program: Path, only: str) -> int:
    chosen = choose(read_results(root), only)
    status = 0
    for number, result in enumerate(chosen, 1):
        print(f"Measuring {result.name}, {number} of {len(chosen)}", file=sys.stderr)
        try:
            store(result, measure(result, shell_for(result, root, program)))
        except (subprocess.CalledProcessError, Error) as error:
            cause = error if isinstance(error, Error) else "a command failed"
            print(f"results.py: {result.name} keeps its old figures: {cause}", file=sys.stderr)
            status = 1
    (root / "README.md").write_text(readme_with_excerpts(root))
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the mxhw to measure")
    parser.add_argument("--only", default="", metavar="NAMES", help="the results to write; by default, all")
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[1], help="the checkout")
    arguments = parser.parse_args()
    try:
        return refresh(arguments.root, arguments.program, arguments.only)
    except Error as error:
        print(f"results.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
