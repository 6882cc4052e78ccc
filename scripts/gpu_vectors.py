#!/usr/bin/env python3
"""Check the model and the RTL of `mac --acc blackwell` against recorded results of a GPU.

docs/results/gpu.md describes the file. This needs the package `mxhw` and Verilator 5.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import mxhw


@dataclass(frozen=True)
class Run:
    """Each code is a byte, and `c` is an FP32 word."""

    a: bytes
    b: bytes
    a_scales: bytes
    b_scales: bytes
    c: int

    def beats(self) -> list[tuple[mxhw.Block, mxhw.Block]]:
        def blocks(codes: bytes, scales: bytes) -> list[mxhw.Block]:
            rows = np.frombuffer(codes, np.uint8).reshape(len(scales), -1)
            return [mxhw.Block(row, scale) for row, scale in zip(rows, scales, strict=True)]

        return list(zip(blocks(self.a, self.a_scales), blocks(self.b, self.b_scales), strict=True))


def by_model(config: mxhw.Config, runs: list[Run]) -> list[int]:
    mac = mxhw.Mac(config)
    results = []
    for run in runs:
        mac.start(np.uint32(run.c).view(np.float32))
        for a, b in run.beats():
            mac.add(a, b)
        results.append(int(mac.finish()[0].view(np.uint32)))
    return results


BENCH = """
module bench;
  reg clk = 0, rst_n = 0, in_valid = 0, in_last;
  reg [{a_bits} - 1:0] a_elems;
  reg [{b_bits} - 1:0] b_elems;
  reg [7:0] a_scale, b_scale;
  reg [31:0] in_c;
  wire in_ready, out_valid;
  wire [31:0] out_data;
  mac unit (.*, .out_ready(1'b1), .out_flags());

  integer beats, results;
  reg [{a_bits} + {b_bits} + 48:0] beat;

  task tick;
    #1 if (rst_n && out_valid) $fdisplay(results, "%h", out_data);
    clk = 1;
    #1 clk = 0;
  endtask

  initial begin
    beats = $fopen("beats.txt", "r");
    results = $fopen("results.txt", "w");
    tick();
    rst_n = 1;
    while ($fscanf(beats, "%b", beat) == 1) begin
      {{a_elems, a_scale, b_elems, b_scale, in_c, in_last}} = beat;
      in_valid = 1;
      #1 while (!in_ready) tick();
      tick();
    end
    in_valid = 0;
    repeat (8) tick();
    $fclose(results);
    $finish;
  end
endmodule
"""


def by_rtl(program: Path, config: mxhw.Config, runs: list[Run]) -> list[int]:
    bits = config.element_bits, config.operand_b().element_bits
    lines = []
    for run in runs:
        for number, beat in enumerate(run.beats(), 1):
            line = ""
            for block, width in zip(beat, bits, strict=True):
                line += "".join(f"{code:0{width}b}" for code in block.elements[::-1]) + f"{block.scale:08b}"
            lines.append(f"{line}{run.c:032b}{number == len(run.a_scales):b}")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def output_of(*command: str | Path) -> str:
            return subprocess.check_output(command, cwd=folder, text=True)

        options = ["--format", config.format, "--format-b", config.operand_b().format, "--acc", config.acc]
        options += ["--block-size", str(config.block_size)]
        output_of(program.absolute(), "gen", "mac", *options, "--name", "mac", "-o", "mac")
        (folder / "beats.txt").write_text("\n".join(lines) + "\n")
        (folder / "bench.sv").write_text(
            BENCH.format(a_bits=bits[0] * config.block_size, b_bits=bits[1] * config.block_size)
        )
        output_of("verilator", "--binary", "-MAKEFLAGS", "OPT_FAST=-O0", "bench.sv", "-y", "mac")
        output_of("obj_dir/Vbench")
        return [int(word, 16) for word in (folder / "results.txt").read_text().split()]


def read_runs(path: Path) -> dict[mxhw.Config, list[tuple[Run, int]]]:
    recorded = defaultdict(list)
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
            a, b, a_scales, b_scales = (
                bytes.fromhex(fields[key]) for key in ("a", "b", "a_scales", "b_scales")
            )
            run = Run(a, b, a_scales, b_scales, int(fields["c"], 16))
            if len(a) != len(b) or not run.beats():
                raise ValueError("a and b must have the same number of codes")
            config = mxhw.Config(
                format=fields["format"],
                format_b=fields["format_b"],
                block_size=len(a) // len(a_scales),
                acc="blackwell",
            )
            recorded[config].append((run, int(fields["result"], 16)))
        except (KeyError, TypeError, ValueError, mxhw.Error) as error:
            raise ValueError(f"line {number} of {path} is not a run: {error!r}") from error
    if not recorded:
        raise ValueError(f"{path} has no runs")
    return recorded


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the mxhw that generates the RTL")
    parser.add_argument("vectors", type=Path, help="a run on each line, in JSON")
    arguments = parser.parse_args()
    try:
        recorded = read_runs(arguments.vectors)
    except (OSError, ValueError) as error:
        print(f"gpu_vectors.py: {error}", file=sys.stderr)
        return 2

    print("| A | B | Runs | Equal in the model | Equal in the RTL |\n|---|---|--:|--:|--:|")
    status = 0
    for config, lines in recorded.items():
        runs = [run for run, _ in lines]
        counts = [
            sum(result == wanted for result, (_, wanted) in zip(results, lines, strict=True))
            for results in (by_model(config, runs), by_rtl(arguments.program, config, runs))
        ]
        cells = [config.format, config.format_b, len(runs), *counts]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
        status |= min(counts) < len(runs)
    return status


if __name__ == "__main__":
    sys.exit(main())
