"""Decides one statement about one generated design, with Yosys and ABC."""

import contextlib
import json
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

STATEMENTS = Path(__file__).parent / "statements"
TIME_LIMIT_SECONDS = 900

Macros = Mapping[str, int | str]


class ProofError(Exception):
    pass


class Method(Enum):
    """ABC's commands. Each asks whether the statement's one output, `violated`, can ever be high."""

    SAT = "iprove"
    BDD = "collapse -r; muxes; strash; iprove"  # without muxes, a counterexample can have too many cubes
    ANY_STATE = "frames -F 2 -i; orpos; iprove"
    THREE_CLOCKS = f"frames -F 3 -i; orpos; dc2; {BDD}"
    INDUCTION = "scleanup; dc2; pdr"
    SETTLED_INDUCTION = "scleanup; dc2; tempor -F 5; scorr; dc2; pdr"  # the first clocks are checked apart


@dataclass(frozen=True)
class Fault:
    """Breaks a design. It counts as caught once one of its scripts of Yosys commands is refuted."""

    name: str
    scripts: tuple[str, ...] = ("",)
    macro: str = "UNUSED"
    edit: tuple[str, str, str] | None = (
        None  # a file of the design, some text in it, and what takes its place
    )


# A gate may be redundant, so there are several to try.
STUCK_GATE = Fault(
    "a stuck gate",
    tuple(
        f"techmap; opt -fast; mutate -list 1 -seed {seed} -mode const0 -o fault.ys; script fault.ys"
        for seed in range(1, 9)
    ),
)


@dataclass(frozen=True)
class Port:
    name: str
    is_input: bool
    width: int


class Workshop:
    """A scratch folder, and the tools that work in it."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        shutil.copytree(STATEMENTS, folder / "statements")

    def run(self, *command: str | Path) -> str:
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=TIME_LIMIT_SECONDS, check=False
        )
        if result.returncode != 0:
            raise ProofError(f"{command[0]} ended with {result.returncode}:\n{result.stdout}{result.stderr}")
        return result.stdout

    def generate(self, options: str, name: str = "dut") -> list[Port]:
        manifest = self.run(self.program, "gen", *options.split(), "--name", name, "-o", ".", "--json")
        return [Port(p["name"], p["direction"] == "input", p["width"]) for p in json.loads(manifest)["ports"]]

    @contextlib.contextmanager
    def edited(self, edit: tuple[str, str, str] | None) -> Iterator[None]:
        if edit is None:
            yield
            return
        name, right, wrong = edit
        text = (self.folder / name).read_text()
        if right not in text:
            raise ProofError(f"{name} has no '{right}' to break")
        (self.folder / name).write_text(text.replace(right, wrong))
        yield
        (self.folder / name).write_text(text)

    def define(self, macros: Macros) -> None:
        (self.folder / "macros.vh").write_text("".join(f"`define {name} {macros[name]}\n" for name in macros))

    def lint(self, statement: str) -> None:
        """To stay plain, a statement leaves widths to Verilog's rules, and samples the unit's reset."""
        options = "--lint-only -Wall -Wno-WIDTH -Wno-SYNCASYNCNET --timing -y . -Istatements"
        self.run("verilator", *options.split(), "macros.vh", f"statements/{statement}.v")

    def yosys(self, script: str) -> str:
        (self.folder / "script.ys").write_text(script)
        return self.run("yosys", "-e", ".", "-s", "script.ys")  # a warning is an error


@dataclass(frozen=True)
class Proof:
    statement: str  # a file of statements/
    design: str  # the options of mxhw gen
    prepare: Callable[[Workshop], Macros]  # generates the design, and returns the statement's macros
    method: Method
    faults: tuple[Fault, ...] = (STUCK_GATE,)
    modules: tuple[str, ...] = ("dut",)  # those that the statement is about
    is_quick: bool = False
    free: str = ""  # a Yosys selection of instances whose outputs may be anything, which only adds behaviours

    def holds(self, workshop: Workshop, macros: Macros, damage: str = "") -> bool:
        workshop.define(macros)
        others = " ".join(f"{module} %d" for module in self.modules)
        cut = f"cutpoint {self.free};" if self.free else ""
        workshop.yosys(
            f"read_verilog *.v; hierarchy; proc; {cut} flatten; delete * {others}; opt_clean\n"
            # A FIFO has undriven places past its depth once it is mapped.
            "check -assert; memory; setundef -undriven -undef\n"
            f"{damage}\n"
            f"read_verilog -sv macros.vh statements/{self.statement}.v\n"
            f"hierarchy -check -top {self.statement}; proc; flatten; opt_clean; check -assert\n"
            "async2sync; opt_expr -keepdc; wreduce; opt_clean; techmap; dffunmap; setundef -anyseq; aigmap\n"
            "write_aiger -zinit statement.aig\n"
        )
        log = workshop.run("yosys-abc", "-c", f"read statement.aig; strash; {self.method.value}")
        verdict = re.search(
            r"^(UNSATISFIABLE|Property proved)|^(SATISFIABLE|Output 0 .* was asserted)", log, re.M
        )
        if not verdict:
            raise ProofError(f"ABC reached no verdict:\n{log}")
        return verdict[1] is not None

    def check(self, workshop: Workshop) -> None:
        """Raises ProofError unless the statement holds for the design and fails for each broken one."""
        macros = self.prepare(workshop)
        if not self.holds(workshop, macros):
            raise ProofError("the statement does not hold")
        if self.is_quick:
            workshop.lint(self.statement)
        for fault in self.faults:
            with workshop.edited(fault.edit):
                if all(self.holds(workshop, {**macros, fault.macro: 1}, script) for script in fault.scripts):
                    raise ProofError(f"the statement also holds for a design with {fault.name}")
