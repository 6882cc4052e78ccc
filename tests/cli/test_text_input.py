"""Text as people save it gives the clean file's result, or a message that names the cause."""

import numpy as np
import pytest
from data_files import Mxfp4, gaussian

ROWS = np.array([[1.5, -2, 0.25], [3, 400, -0.0]])

SAME = {
    "spaces": "  1.5   -2 0.25 \n3 4e2 -0",
    "commas": "1.5, -2,\t0.25\n+3,4E+02,-0.0,\n",
    "tabs": "1.5\t-2\t.25\t\n3.\t400\t-1e-60\n",
    "semicolons": "sep=;\n1.5;-2;0.25\n3;400;-0\n",
    "decimal commas": "1,5;-2;0,25\n3;400,000;-0\n",
    "quoted decimal commas": '"1,5",-2,"0,25"\n3,400,-0\n',
    "quotes": '"a","b","c"\n"1.5","-2","0.25"\n"3","400","-0"\n',
    "windows": "\ufeff1.5,-2,0.25\r\n\r\n3,400,-0\r\n",
    "old mac": "1.5,-2,0.25\r3,400,-0\r",
    "comments": "\ufeff# 1 2 3\n1.5 -2 0.25 # one; two\n\n  # x\n3 400 -0\n",
    "empty rows": ",,\n1.5,-2,0.25\n,,\n \n3,400,-0\n,,\n",
    "title and header": "Weights of layer 3,,\n\nx0,x1,x2\n1.5,-2,0.25\n3,400,-0\n",
    "title with a number": "Layer 3\n1.5 -2 0.25\n3 400 -0\n",
    "margin": ",a,b,c\n,1.5,-2,0.25\n,3,400,-0\n",
}

REFUSED = {
    "1 2 3\n4 five 6\n": "line 2, column 2: 'five' is not a number",
    "1 2 x\n4 5 6\n": "line 1, column 3: 'x' is not a number",
    "x y 3\n4 5 6\n": "line 1 has words among its numbers",
    "1.5f,2.5f\n1,2\n": "line 1, column 1: '1.5f'",
    "\u22121.5\n2\n": "line 1, column 1",
    "NA,NA\n1,2\n": "line 1, column 1: 'NA'",
    "1,2\nTotal,x\n": "line 2, column 1: 'Total'",
    "1,2\n#N/A,4\n": "line 2, column 1: '#N/A'",
    "1,2,3\n#SPILL!,4,5\n6,7,8\n": "line 2, column 1: '#SPILL!'",
    "1\n#WERT!\n2\n": "line 2, column 1: '#WERT!'",
    "1,2,3\n#####,4,5\n": "line 2 starts with # but is otherwise a row",
    "#x;1,5\n2,5;3\n": "line 1 starts with # but is otherwise a row",
    '1 2\n"#a" 3\n': "line 2 starts with # but is otherwise a row",
    "0\n0.5\n1.5\n2.5\n": "line 1 may be a column's name",
    " a b\n0 0.5 -1.25\n1 2.0 4.5\n": "line 1 is a header that is one cell short",
    '"x"\n"7" 0.5\n"3" 1\n': "line 1 is a header that is one cell short",
    "a,b\n1,5,6\n2,7,8\n": "line 1 is a header that is one cell short",
    "1.#INF\n2\n": "'1.#INF' is not a number",
    "1,2,3\n4,5\n": "line 2 has 2 values, but line 1 has 3",
    "1,,3\n4,5,6\n": "line 1, column 2: the cell is empty",
    "1\t2\n\t5\t6\n": "line 2, column 1: the cell is empty",
    "1,234;5,678\n": "decimals or thousands",
    "1,5;2.5\n": "decimals or thousands",
    "1,5\n0,05\n": "a comma within a number",
    "1,5 2,5\n": "'5 2' is not a number",
    "0,1,2\n0.5,1,2\n": "line 1 may be column numbers",
    ",0,1\n0,0.5,2\n": "index",
    ",a,b\n0,0.5,2\n": "index",
    "1 1e39\n": "line 1, column 2: '1e39' is beyond the range of FP32",
    "# nothing\n\n": "holds no numbers",
    "some words\n": "line 1 has words",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_same_as_clean(mxhw, tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    Mxfp4(ROWS, block_size=1).check(mxhw.json("encode", "a.csv", "--block-size", 1)["tensors"][0])


@pytest.mark.parametrize("text", REFUSED)
def test_refused(mxhw, tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    message = mxhw.error("encode", "a.csv", "--json")
    assert "a.csv" in message and REFUSED[text] in message


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_savetxt_across_buffers(mxhw, tmp_path, newline):
    values = gaussian(3000, 33)
    np.savetxt(tmp_path / "a.txt", values, header="weights", newline=newline)
    Mxfp4(values).check(mxhw.json("encode", "a.txt")["tensors"][0])
    with open(tmp_path / "a.txt", "a") as file:
        file.write("end")
    assert "line 3002," in mxhw.error("encode", "a.txt")


def test_text_is_rounded_once(mxhw):
    # Just above halfway from 0.25 to the next FP32: by way of FP64 it would tie, and end as element 0.
    report = mxhw.json("encode", "-", input="6 0.25000001490116119384765625001\n")
    assert report["tensors"][0]["elements"][:2] == [7, 1]


def test_specials_and_a_heading_are_reported(mxhw):
    result = mxhw("encode", "-", "--json", input="a b\nnan 1\n-Infinity 1\n")
    assert '"scales":[255,255]' in result.stdout and "line 1, 'a b', was taken as a heading" in result.stderr


@pytest.mark.parametrize(
    ("text", "shape", "note"),
    [
        ("1,5\n-2,25\n", [2, 2], "if its comma marks decimals"),
        ("a,b\n1,5\n-2,25\n", [2, 2], "as a heading."),
        ("1,5\n2,-3\n", [2, 2], ""),
        ("id,x\n0,0.5\n1,0.5\n2,0.5\n", [3, 2], "if it is an index"),
        ("1 0.5\n2 0.5\n4 0.5\n", [3, 2], ""),
        ("0\n0.5\n1\n", [3, 1], "The first line, 0, was read as a value"),
        ("0.0\n0.5\n", [2, 1], ""),
        ("# a, b\n1.5,2\n", [1, 2], ""),
        ("Weights\n0.5 2\n", [1, 2], "as a heading."),
        ("about 0.5\n1.5\n", [1, 1], "'about 0.5'"),
    ],
)
def test_another_possible_reading_is_mentioned(mxhw, text, shape, note):
    report = mxhw.json("analyze", "-", input=text)
    assert report["results"][0]["tensors"][0]["shape"] == shape
    assert note in report["input_note"] and bool(note) == bool(report["input_note"])
    assert report["input_note"] in mxhw("analyze", "-", input=text).stdout
