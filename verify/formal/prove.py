#!/usr/bin/env python3
"""Runs the formal proofs, each on the generated design and then on broken ones, which must fail."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import arithmetic
import engines
import scales
import streams
from workshop import Proof, ProofError, Workshop


def title(proof: Proof) -> str:
    return f"{proof.statement}: {proof.design}"


def passes(program: Path, proof: Proof) -> bool:
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="mxhw-formal-") as folder:
        try:
            proof.check(Workshop(program, Path(folder)))
        except (ProofError, OSError, subprocess.TimeoutExpired) as error:
            print(f"FAILED  {title(proof)}: {error}\n", end="", flush=True)
            return False
    print(f"proved  {title(proof)} ({time.monotonic() - start:.1f} s)\n", end="", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built mxhw")
    parser.add_argument("--quick", action="store_true", help="only the sample that CI runs")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the proofs whose line holds this")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="proofs to run at once")
    arguments = parser.parse_args()

    proofs = [
        proof
        for proof in [*streams.proofs(), *arithmetic.proofs(), *scales.proofs(), *engines.proofs()]
        if arguments.only in title(proof) and (proof.is_quick or not arguments.quick)
    ]
    if not proofs:
        parser.error(f"no proof matches '{arguments.only}'")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = list(pool.map(partial(passes, arguments.program.resolve()), proofs))

    passed = [proof for proof, outcome in zip(proofs, outcomes, strict=True) if outcome]
    counts = ", ".join(f"{name} {count}" for name, count in Counter(p.statement for p in passed).items())
    broken = sum(len(proof.faults) for proof in passed)
    print(f"{len(passed)} of {len(proofs)} proofs hold ({counts}), and refuted {broken} broken designs.")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
