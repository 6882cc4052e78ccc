"""`mxhw analyze`, against NumPy."""

import csv
import json
import os
import re
import shlex
import subprocess

import numpy as np
import pytest
from data_files import E2M1, Mxfp4, blocks_of, gaussian
from safetensors.numpy import save_file


def spread(rows, columns, octaves, seed=1):
    """Gaussian rows whose sizes cover so many octaves."""
    return (
        gaussian(rows, columns, seed=seed)
        * np.exp2(np.linspace(-octaves, 0, rows, dtype=np.float32))[:, None]
    )


def save_activations(path, tensors):
    save_file(tensors, path, metadata={"content": "activations"})


def one_block_rows(exponents):
    return np.repeat(np.exp2(np.float32(exponents))[:, None], 32, axis=1)


@pytest.fixture
def weights(tmp_path):
    tensors = {"layers.0.up.weight": spread(40, 100, 2), "layers.1.up.weight": spread(70, 2100, 10, seed=2)}
    tensors["layers.0.up.weight"][3] = 0
    left_out = {"embed_tokens.weight": spread(8, 32, 40), "norm.weight": gaussian(32)}
    save_file(tensors | left_out, tmp_path / "model.safetensors")
    return tensors


def check_spans(reported, values, block_size, axis=-1):
    amax = np.abs(blocks_of(values, axis, block_size)).max(axis=1)
    used = amax[amax > 0]
    codes = np.frexp(used)[1] - 1 - 2 + 127
    span = int(codes.max() - codes.min()) + 1
    assert (reported["blocks"], reported["zero_blocks"]) == (len(amax), len(amax) - len(used))
    assert (reported["lo"], reported["hi"], reported["S"]) == (codes.min(), codes.max(), span)
    assert reported["b_min"] == max(1, (span - 1).bit_length())
    assert reported["R"] == pytest.approx(np.log2(used.max() / used.min()))
    assert reported["histogram"] == np.bincount(codes - codes.min()).tolist()


def test_spans_at_every_block_size_in_the_order_given(mxhw, weights):
    sizes = [32, 1, 255, 7, 256, 32]
    report = mxhw.json("analyze", "model.safetensors", "--block-size", ",".join(map(str, sizes)))
    assert [result["block_size"] for result in report["results"]] == sizes
    assert [tensor["name"] for tensor in report["left_out"]] == ["embed_tokens.weight", "norm.weight"]
    for result in report["results"]:
        assert [tensor["name"] for tensor in result["tensors"]] == list(weights)
        for tensor in result["tensors"]:
            check_spans(tensor, weights[tensor["name"]], result["block_size"])
        assert result["blocks"] == sum(tensor["blocks"] for tensor in result["tensors"])
        assert result["b_min"] == max(tensor["b_min"] for tensor in result["tensors"])
        assert set(result["set_by"]) == {
            t["name"] for t in result["tensors"] if t["b_min"] == result["b_min"]
        }


@pytest.mark.parametrize(
    ("shape", "axis"), [((2, 300_001), 1), ((300_001, 2), 0), ((9000, 3), 1), ((5, 40, 3), 1)]
)
def test_rows_of_any_length(mxhw, tmp_path, shape, axis):
    values = gaussian(*shape)
    np.save(tmp_path / "x.npy", values)
    for result in mxhw.json("analyze", "x.npy", "--axis", axis, "--block-size", "32,7", "--errors")[
        "results"
    ]:
        check_spans(result["tensors"][0], values, result["block_size"], axis)
        wide, narrow = (Mxfp4(values, axis, result["block_size"], bits).decoded for bits in (8, 1))
        assert result["widths"][0]["differing_values"] == (wide != narrow).sum()


def test_what_each_width_costs(mxhw, weights):
    result = mxhw.json("analyze", "model.safetensors", "--errors")["results"][0]
    source = np.concatenate([values.ravel() for values in weights.values()]).astype(np.float64)
    wide = np.concatenate([Mxfp4(values).decoded.ravel() for values in weights.values()])
    blocks = 40 * 4 + 70 * 66
    for bits, width in enumerate(result["widths"], start=1):
        encoded = [Mxfp4(values, bits=bits) for values in weights.values()]
        decoded = np.concatenate([tensor.decoded.ravel() for tensor in encoded])
        assert width["scale_bits"] == bits
        assert width["truncated"] == sum(tensor.clamped_up for tensor in encoded)
        assert width["differing_values"] == (decoded != wide).sum()
        assert width["max_error"] == np.abs(decoded - source).max()
        assert width["sqnr_db"] == pytest.approx(
            10 * np.log10((source**2).sum() / ((decoded - source) ** 2).sum())
        )
        assert (width["truncated"] == 0) == (bits >= result["b_min"])
    assert (result["b_min"], result["bytes"], result["bytes_e8m0"]) == (4, blocks * 132 // 8 + 2, blocks * 17)


@pytest.mark.parametrize("octaves, change", [(2, "go from"), (20, "stay at")])
def test_the_sqnr_of_one_bit_fewer_is_quoted_only_where_it_differs(mxhw, tmp_path, octaves, change):
    np.save(tmp_path / "x.npy", gaussian(1, 32) * np.exp2(np.float32([[0], [-octaves]])))
    assert f"SQNR would {change}" in " ".join(mxhw("analyze", "x.npy", "--errors").stdout.split())


def test_zero_and_non_finite_blocks_do_not_count(mxhw, tmp_path):
    broken = one_block_rows([0, 1, 50, 50])
    broken[2:, 5] = np.nan, np.inf
    save_file({"a": np.zeros((2, 32), np.float32), "b": broken}, tmp_path / "x.safetensors")
    result = mxhw.json("analyze", "x.safetensors", "--errors", "--html", "x.html")["results"][0]
    zeros, other = result["tensors"]
    assert [zeros[key] for key in ("blocks", "zero_blocks", "R", "S", "b_min")] == [2, 2, None, 1, 1]
    assert [other[key] for key in ("blocks", "non_finite_blocks", "R", "S", "b_min")] == [4, 2, 1, 2, 1]
    assert (result["widths"][0]["max_error"], result["widths"][0]["sqnr_db"]) == (0, None)
    assert "without --scale-nan" in mxhw("analyze", "x.safetensors").stdout
    with_nan = mxhw.json("analyze", "x.safetensors", "--scale-nan")
    assert with_nan["results"][0]["b_min"] == 2
    assert all(command.count("--scale-nan") == 1 for command in with_nan["commands"])


@pytest.mark.parametrize("rule", ["floor", "ceil"])
def test_an_mxfp4_checkpoint_is_analysed_by_its_stored_scales(mxhw, tmp_path, rule):
    # Encoding the first block again would give it code 117, and the zero block's code means nothing.
    scales = np.uint8([[120], [121], [123], [3]])
    pairs = np.repeat(np.uint8([0x11, 0x71, 0x71, 0x00]), 16).reshape(4, 1, 16)
    save_file({"mlp.w_blocks": pairs, "mlp.w_scales": scales}, tmp_path / "x.safetensors")
    report = mxhw.json("analyze", "x.safetensors", "--errors", "--block-size", "32,16", "--scale-rule", rule)
    stored, decoded = (result["tensors"][0] for result in report["results"])
    assert [stored[key] for key in ("stored_scales", "lo", "S", "b_min", "zero_blocks")] == [
        True,
        120,
        4,
        2,
        1,
    ]
    assert stored["R"] == pytest.approx(np.log2(E2M1[7] * 8 / E2M1[1]))
    assert [width["truncated"] for width in stored["widths"][:2]] == [2, 0]
    assert [width["max_error"] > 0 for width in stored["widths"]] == [True] + [False] * 7
    assert (decoded["stored_scales"], decoded["lo"]) == (False, 117)


def test_a_packed_file_is_analysed_in_its_own_configuration(mxhw, weights):
    options = ["--format", "mxfp8", "--block-size", 20]
    mxhw("encode", "model.safetensors", *options, "--scale-bits", 5, "-o", "packed.safetensors")
    source, packed = (
        mxhw.json("analyze", "model.safetensors", *options),
        mxhw.json("analyze", "packed.safetensors"),
    )
    assert packed["commands"] == source["commands"]
    histograms = [[t["histogram"] for t in report["results"][0]["tensors"]] for report in (source, packed)]
    assert histograms[0] == histograms[1]


def test_the_report_ends_with_commands_that_run(mxhw, weights, tmp_path):
    text = mxhw("analyze", "model.safetensors").stdout
    assert "need 4 scale bits" in text
    assert "weights say nothing about activations" in text
    gen, compare = (shlex.split(line) for line in text.splitlines()[-2:])
    options = "--format mxfp4 --block-size 32 --scale-bits 4 --scale-bits-b 5"
    assert f"array {options} --acc exact" in shlex.join(gen)
    assert shlex.join(compare) == f"mxhw compare {options}"
    mxhw(*gen[1:])
    assert list(tmp_path.glob("mx_tile/*.v"))
    # A missing library is the first complaint only if the other options were accepted.
    assert "absent.lib" in mxhw.error(*compare[1:], "--liberty", "absent.lib")


def test_activations_set_the_second_width(mxhw, weights, tmp_path):
    save_activations(tmp_path / "a.safetensors", {"fc": one_block_rows([0, -20])})
    both = mxhw.json("analyze", "model.safetensors", "--activations", "a.safetensors", "--format-b", "mxfp8")
    assert (both["content"], both["activations"]["format"]) == ("weights", "mxfp8_e4m3")
    assert both["activations"]["results"][0]["tensors"][0]["hi"] == 127 - 8
    assert both["commands"][1].endswith(
        "--format-b mxfp8_e4m3 --block-size 32 --scale-bits 4 --scale-bits-b 5"
    )

    np.save(tmp_path / "a.npy", one_block_rows([0, -20]))
    for arguments in (["a.safetensors"], ["--activations", "a.npy"]):
        alone = mxhw.json("analyze", *arguments)
        assert (alone["content"], alone["activations"]) == ("activations", None)
        assert alone["commands"][1].endswith("--scale-bits 4 --scale-bits-b 5")
        assert "lower bound" in alone["caveats"][0]
        assert "lower bound" in mxhw("analyze", *arguments).stdout


def test_tails_and_growth(mxhw, tmp_path):
    layers = {"quiet": one_block_rows([0, 0, 1, 0, -9, 0]), "loud": one_block_rows([0, 5, 0])}
    save_activations(tmp_path / "a.safetensors", layers)
    result = mxhw.json("analyze", "a.safetensors")["results"][0]
    loud, quiet = result["tensors"]
    assert (loud["tail"], quiet["tail"], quiet["median"]) == ("top", "bottom", 125)
    growth = [[(step["tokens"], step["S"]) for step in part["growth"]] for part in (loud, quiet, result)]
    assert growth[0] == [(1, 1), (2, 6), (3, 6)]
    assert growth[1] == [(1, 1), (2, 1), (4, 2), (6, 11)]
    assert growth[2] == [(1, 1), (2, 6), (4, 6), (6, 11)]


def test_the_rows_of_attentions_operands_are_not_tokens(mxhw, tmp_path):
    layers = {"h.0.fc": one_block_rows([0, 1]), "h.0.pv.softmax": one_block_rows([0, -9, -20, -40])}
    save_activations(tmp_path / "a.safetensors", layers)
    result = mxhw.json("analyze", "a.safetensors")["results"][0]
    assert (result["b_min"], [(step["tokens"], step["S"]) for step in result["growth"]]) == (
        6,
        [(1, 1), (2, 2)],
    )
    assert (
        "from one sample"
        in mxhw("analyze", "a.safetensors", "--include", "*softmax", "--html", "x.html").stdout
    )


@pytest.mark.parametrize(
    ("width", "base", "clamped"),
    [([], 122, (1, 2)), (["--scale-bits", 1], 124, (2, 2)), (["--scale-bits", 3], 120, (0, 0))],
)
def test_calibrated_bases_apply_to_other_data(mxhw, tmp_path, width, base, clamped):
    save_activations(tmp_path / "sample.safetensors", {"fc": one_block_rows([-3, 0])})
    save_activations(tmp_path / "other.safetensors", {"fc": one_block_rows([-4, -3, 0, 1, 2])})
    mxhw("analyze", "sample.safetensors", "--write-bases", "bases.json", *width)
    assert json.loads((tmp_path / "bases.json").read_text())["bases"] == {"fc": base}
    tensor = mxhw.json("encode", "other.safetensors", "--bases", "bases.json")["tensors"][0]
    assert (tensor["base"], (tensor["clamped_up"], tensor["clamped_down"])) == (base, clamped)


def test_csv_holds_what_the_json_does(mxhw, weights, tmp_path):
    report = mxhw.json("analyze", "model.safetensors", "--block-size", "8,32", "--errors", "--csv", "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    tensors = [tensor for result in report["results"] for tensor in result["tensors"]]
    assert [row["block_size"] for row in rows] == ["8", "8", "32", "32", "", ""]
    left_out = {row["name"]: row["left_out"] for row in rows if row["left_out"]}
    assert left_out == {"embed_tokens.weight": "embedding", "norm.weight": "not 2-D"}
    for row, tensor in zip(rows[:4], tensors, strict=True):
        assert all(row[key] == str(tensor[key]) for key in ("name", "blocks", "zero_blocks", "S", "b_min"))
        assert row["histogram"].split() == list(map(str, tensor["histogram"]))
        assert float(row["sqnr_db_2"]) == pytest.approx(tensor["widths"][1]["sqnr_db"])


@pytest.mark.integration
def test_the_page_in_a_browser(mxhw, weights, tmp_path):
    from browser import open_page

    save_activations(tmp_path / "a.safetensors", {"fc": one_block_rows([0, 0, -20])})
    options = ["--activations", "a.safetensors", "--block-size", "8,32", "--errors"]
    report = mxhw.json("analyze", "model.safetensors", *options, "--html", "page.html")
    widest = report["results"][1]["tensors"][1]
    with open_page(tmp_path / "page.html") as page:
        weights_answer, activations_answer = page.locator(".answer").all_inner_texts()
        assert "weights need 4 scale bits" in weights_answer
        assert "activations need at least 5 scale bits" in activations_answer
        assert page.locator("pre").first.inner_text().splitlines() == report["commands"]
        for title in (
            "b_min against block size",
            "Span by layer",
            "Scale codes",
            "Error against",
            "worst",
            "each split",
            "the sample",
        ):
            assert page.get_by_role("img", name=title).first.locator(".mark").first.is_visible()

        figure = page.locator("figure", has_text="Span by layer").first
        narrow, wide = figure.locator(".mark").all()
        assert wide.bounding_box()["y"] < narrow.bounding_box()["y"]
        wide.hover()
        assert figure.locator("figcaption").inner_text() == f"{widest['name']}\nS={widest['S']}, b_min 4"

        table = page.locator("details", has_text="Tensors at K=32").first
        table.locator("summary").click()
        assert table.get_by_role("cell", name=widest["name"]).is_visible()
        page.set_viewport_size({"width": 400, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 400


def save_awkward_names(tmp_path):
    name = '=1+1,"</title></svg><script>alert(1)</script>'
    tensors = {name: gaussian(2, 32), "a\x1b[2J": gaussian(2, 32), "<i>\x1b[31m": gaussian(3)}
    save_file(tensors, tmp_path / "<b>.safetensors")
    return name


def test_names_stay_text(mxhw, tmp_path):
    name = save_awkward_names(tmp_path)
    assert "\x1b" not in mxhw("analyze", "<b>.safetensors", "--csv", "x.csv", "--html", "x.html").stdout
    assert next(csv.DictReader((tmp_path / "x.csv").read_text().splitlines()))["name"] == "'" + name
    assert not re.search("<script>alert|<b>|<i>", (tmp_path / "x.html").read_text())


@pytest.mark.integration
def test_names_stay_text_in_a_browser(mxhw, tmp_path):
    from browser import open_page

    name = save_awkward_names(tmp_path)
    mxhw("analyze", "<b>.safetensors", "--html", "x.html")
    with open_page(tmp_path / "x.html") as page:
        assert name in page.locator(".answer").inner_text()
        assert (page.locator("script").count(), page.locator("b, i").count()) == (1, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--block-size", "32,257"], "--block-size"),
        (["--block-size", "8,x"], "'x'"),
        (["--block-size", ","], "--block-size"),
        (["--scale-bits", 4], "--write-bases"),
        (["--write-bases", "b.json", "--scale-bits", 9], "--scale-bits"),
        (["--write-bases", "b.json", "--block-size", "8,16"], "single --block-size"),
        (["--write-bases", "absent/b.json"], "absent/b.json"),
        (["--html", "absent/x.html"], "absent/x.html"),
        (["--html", "./model.safetensors"], "--html ./model.safetensors would replace"),
        (["--write-bases", "x.csv"], "x.csv"),
        (["--activations", "absent.safetensors"], "absent.safetensors"),
    ],
)
def test_a_bad_option_is_named_and_leaves_no_file(mxhw, weights, tmp_path, options, cause):
    assert cause in mxhw.error("analyze", "model.safetensors", "--csv", "x.csv", *options)
    assert [path.name for path in tmp_path.iterdir()] == ["model.safetensors"]


def test_an_input_is_required(mxhw):
    assert "IN is required" in mxhw.error("analyze")


def test_an_answer_that_misses_most_of_the_weights_says_so(mxhw, tmp_path):
    save_file({"router": gaussian(4, 32), "table": gaussian(4, 8, 32)}, tmp_path / "x.safetensors")
    assert "the smaller part of the file" in mxhw("analyze", "x.safetensors").stdout
    assert "the smaller part" not in mxhw("analyze", "x.safetensors", "--include", "table").stdout


def test_a_bad_option_is_reported_before_the_input_is_read(mxhw):
    reader, writer = os.pipe()
    assert "--block-size" in mxhw.error("analyze", "-", "--block-size", 0, stdin=reader, timeout=60)
    os.close(reader)
    os.close(writer)


def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not(mxhw, tmp_path):
    np.lib.format.open_memmap(tmp_path / "x.npy", "w+", np.float32, (2**18, 2**14))
    screen, terminal = os.openpty()
    process = subprocess.Popen([mxhw.path, "analyze", tmp_path / "x.npy"], stderr=terminal)
    os.close(terminal)
    shown = os.read(screen, 100)
    process.kill()
    process.wait()
    os.close(screen)
    assert b"Finding spans [" in shown
    assert mxhw("analyze", "-", input="1 2").stderr == ""


def test_a_table_of_several_pages_lists_every_tensor(mxhw, tmp_path):
    names = [f"fc{i}" for i in range(10_001)]
    save_file(dict.fromkeys(names, np.ones((1, 1), np.float32)), tmp_path / "x.safetensors")
    lines = mxhw("analyze", "x.safetensors").stdout.splitlines()
    assert [line.split()[0] for line in lines if line.startswith("fc")] == names
