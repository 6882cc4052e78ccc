#!/usr/bin/env python3
"""Print a tuned folder's KL as the gates compute it, and with its offsets, gains and rotation in FP32."""

import argparse
import contextlib
import dataclasses
import io
import json
from typing import Any
from unittest import mock

import numpy as np

import mxhw
from mxhw.eval import _run


def adjust_in_fp32(config: mxhw.Config, values: Any, offsets: Any, gains: Any) -> Any:
    return (mxhw.adjust(config, values) - offsets) * mxhw.gain_values(gains)


def encode_after_fp32_rotation(config: mxhw.Config, values: Any, **calibration: Any) -> mxhw.Tensor:
    """The weights' rotation is in floats, and lacks only a factor."""
    rotated = mxhw.rotate(mxhw.Config(**vars(config)), values) * np.float32(config.block_size)
    plain: dict[str, Any] = vars(config) | {"rotate": False}
    encoded = mxhw.encode(mxhw.Config(**plain), rotated, **calibration)
    return dataclasses.replace(encoded, config=config)


def window_kls(words: list[str]) -> Any:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        if status := _run([*words, "--json"]):
            raise SystemExit(status)
    return np.array(json.loads(output.getvalue())["results"][0]["window_kls"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="The other words are for `mxhw eval`.")
    parser.add_argument("folders", nargs="+", help="each tuned with --rotate")
    arguments, words = parser.parse_known_args()
    print("| Folder | KL, as the gates | KL, in FP32 | The gates cost |\n|---|--:|--:|--:|")
    for folder in arguments.folders:
        gates = window_kls([folder, *words])
        with mock.patch.multiple(
            "mxhw.torch._layer", adjust=adjust_in_fp32, encode=encode_after_fp32_rotation
        ):
            floats = window_kls([folder, *words])
        rises = 100 * (gates - floats) / floats.mean()
        cost = f"{rises.mean():+.1f}% ± {rises.std(ddof=1) / len(rises) ** 0.5:.1f}"
        print(
            f"| {'/'.join(folder.split('/')[-2:])} | {gates.mean():.4f} | {floats.mean():.4f} | {cost} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
