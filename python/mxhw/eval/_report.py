"""An evaluation as JSON, or as tables."""

import json
import math
from typing import Any

Json = dict[str, Any]


def _with_nulls(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_nulls(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def report_json(evaluation: Json) -> str:
    return json.dumps(_with_nulls(evaluation), indent=2)


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return "\n".join("  ".join(line).rstrip() for line in lines)


def _spread(error: float, style: str) -> str:
    return f" +- {error:{style}}" if math.isfinite(error) else ""


def _bits(row: Json) -> str:
    return f"{row['bits_per_weight']:.4g}" if row["weights"]["values"] else "-"


def _clamped(row: Json) -> list[str]:
    operands = row["weights"], row["activations"]
    return [
        f"{each['clamped_up']:,}/{each['clamped_down']:,}" if each["blocks"] else "-" for each in operands
    ]


def _title(result: Json) -> str:
    return " ".join(result["options"].split()) or "(the defaults)"


def _summary(evaluation: Json) -> str:
    if evaluation["reference"] is None:
        alone = (
            [_title(each), _bits(each), f"{each['perplexity']:.3f}", *_clamped(each)]
            for each in evaluation["results"]
        )
        return _table([["Options", "Bits a weight", "Perplexity", "Clamped W", "Clamped A"], *alone])
    reference = evaluation["reference"]["perplexity"]
    rows = [
        ["Options", "Bits a weight", "Perplexity", "Against FP32", "KL", "Clamped W", "Clamped A"],
        ["FP32", "32", f"{reference:.3f}", "", "", "", ""],
    ]
    for result in evaluation["results"]:
        ratio, error = result["perplexity"] / reference, result["perplexity_error"] / reference
        rise = f"{ratio - 1:+.1%}{_spread(error, '.1%')}"
        divergence = f"{result['kl']:.4f}{_spread(result['kl_error'], '.4f')}"
        rows.append(
            [
                _title(result),
                _bits(result),
                f"{result['perplexity']:.3f}",
                rise,
                divergence,
                *_clamped(result),
            ]
        )
    return _table(rows)


def _layer_table(result: Json, tokens: int) -> str:
    total = sum(layer["kl_alone"] for layer in result["by_layer"])
    rows = [["Layer", "Bits a weight", "KL alone", "Share", "Clamped W", "Clamped A"]]
    for layer in sorted(result["by_layer"], key=lambda layer: -layer["kl_alone"]):
        share = f"{layer['kl_alone'] / total:.1%}" if total > 0 else "-"
        rows.append([layer["name"], _bits(layer), f"{layer['kl_alone']:.5f}", share, *_clamped(layer)])
    return f"{_title(result)}, in one layer at a time, on the first {tokens} tokens:\n\n{_table(rows)}"


def _calibration(source: Json | None) -> str:
    if source is None:
        return ""
    where = {
        "tuning": "the tuning, on ",
        "files": "the files ",
        "text": "",
        "built-in": "mxhw's built-in text",
    }
    tokens = f" ({source['tokens']:,} tokens)" if source.get("tokens") else ""
    origin = where[source["kind"]] + source.get("path", "")
    return f"\nThe activations' bases or global scales are from {origin}{tokens}."


def report_text(evaluation: Json) -> str:
    windows, weights = evaluation["windows"], evaluation["results"][0]["weights"]["values"]
    spread = (
        "+- is the standard error across the windows: a difference of under two of them may be noise."
        if windows > 1
        else "One window gives no spread: raise --tokens to tell a difference from noise."
    )
    spread += "\nKL is in nats a token."
    if evaluation["reference"] is None:
        spread = "There is no float model to compare with; --original names one."
    parts = [
        f"{evaluation['model']} on {evaluation['text']}: {evaluation['tokens']:,} tokens, in windows of "
        f"{evaluation['context']:,}.\n"
        f"Quantised layers: {len(evaluation['layers'])}, with {weights:,} weights."
        + _calibration(evaluation["calibration"]),
        _summary(evaluation),
        f"{spread} Clamped counts the blocks of weights (W) and of activations (A)\n"
        "whose scale was below/above its range.",
    ]
    if "tokens_by_layer" in evaluation:
        parts += [_layer_table(result, evaluation["tokens_by_layer"]) for result in evaluation["results"]]
    return "\n\n".join(parts)
