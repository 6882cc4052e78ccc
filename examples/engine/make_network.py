"""Prints a C header with a small two-layer network, encoded, and what the model makes of it.

The results come from `encode`, `matmul` and NumPy, and so are independent of the model of the engine.
"""

import numpy as np
from numpy.typing import NDArray

import mxhw

CONFIG = mxhw.Config(scale_bits=4, acc="exact")
TOKENS, INPUTS, HIDDEN, OUTPUTS = 4, 64, 64, 16


def words(values: NDArray[np.float32]) -> str:
    return "{" + ", ".join(map(hex, values.view(np.uint32).ravel().tolist())) + "}"


def packed(tensor: mxhw.Tensor) -> str:
    """The initialiser of its elements, its scales and its base."""
    fields = tensor.scales.ravel()
    scales = fields[::2] | fields[1::2] << 4
    arrays = ("{" + ", ".join(map(str, part.ravel().tolist())) + "}" for part in (tensor.packed, scales))
    return "{" + ", ".join([*arrays, str(tensor.base)]) + "}"


def main() -> None:
    random = np.random.default_rng(1)
    bf16 = (random.standard_normal((TOKENS, INPUTS), np.float32).view(np.uint32) >> 16).astype(np.uint32)
    tokens = mxhw.encode(CONFIG, (bf16 << 16).view(np.float32))
    first, second = (
        mxhw.encode(CONFIG, random.standard_normal(shape, np.float32))
        for shape in ((HIDDEN, INPUTS), (OUTPUTS, HIDDEN))
    )
    first_bias, second_bias = (random.standard_normal((rows, 1), np.float32) for rows in (HIDDEN, OUTPUTS))
    first_sums, _ = mxhw.matmul(CONFIG, first, tokens)
    hidden = mxhw.encode(CONFIG, np.maximum(first_sums + first_bias, 0).T)
    second_sums, _ = mxhw.matmul(CONFIG, second, hidden)
    definitions = {
        "TOKENS": TOKENS,
        "INPUTS": INPUTS,
        "HIDDEN": HIDDEN,
        "OUTPUTS": OUTPUTS,
        "BF16_TOKENS": words(bf16.view(np.float32)),
        "EXPECTED_TOKENS": packed(tokens),
        "FIRST_WEIGHTS": packed(first),
        "SECOND_WEIGHTS": packed(second),
        "FIRST_BIAS": words(first_bias),
        "SECOND_BIAS": words(second_bias),
        "EXPECTED_HIDDEN": packed(hidden),
        "EXPECTED_FIRST_SUMS": words(first_sums),
        "EXPECTED_SECOND_SUMS": words(second_sums),
        "EXPECTED_OUTPUTS": words(second_sums + second_bias),
    }
    for name, value in definitions.items():
        print(f"#define {name} {value}")


if __name__ == "__main__":
    main()
