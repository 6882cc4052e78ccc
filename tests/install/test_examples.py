"""Every example, built against the installed package and run."""

import re
from pathlib import Path

import pytest

STRICT = "-Wall -Wextra -Wpedantic -Werror"


def build(user, example, flags=STRICT):
    user(f"CFLAGS='{flags}' CXXFLAGS='{flags}' cmake -S $EXAMPLES/{example} -B . -G Ninja && ninja -j1")


def test_the_installation_does_not_refer_to_the_checkout(prefix, checkout):
    for path in prefix.rglob("*"):
        if path.suffix in (".cmake", ".pc"):
            # A checkout at /mxhw is also the end of share/mxhw.
            assert not re.search(rf"(?<![\w}}])(?:-[IL])?{re.escape(str(checkout))}", path.read_text()), path


def test_the_shared_libraries_export_only_c_functions(user, prefix):
    for library in ("libmxhw.so", "libmxhw_dpi.so"):
        names = user(f"nm --dynamic --defined-only --just-symbols '{next(prefix.rglob(library))}'").split()
        assert names and all(name.startswith("mxhw_") for name in names)


def test_eval_finds_its_package_and_says_what_it_lacks(user, tmp_path):
    (tmp_path / "text").write_text("some words")
    for missing in ("torch", "numpy"):
        (tmp_path / missing).mkdir()
        (tmp_path / missing / f"{missing}.py").write_text(f"raise ModuleNotFoundError(name={missing!r})")
        command = f"PYTHONPATH={missing} MXHW_PYTHON=python mxhw eval model --text text 2>&1; echo $?"
        assert re.fullmatch(f"mxhw: eval needs {missing}, .*make eval-setup.*\n2\n", user(command))
    assert "set MXHW_PYTHON" in user("MXHW_PYTHON=absent mxhw eval model --text text 2>&1", fails=True)


def test_eval_has_the_same_options_in_the_program_and_in_the_package(user):
    program, package = (
        set(re.findall(r"--[a-z-]+", user(f"{command} --help").partition("Example")[0]))
        for command in ("mxhw eval", "python -m mxhw.eval")
    )
    assert "--by-layer" in program
    assert program == package


def test_cpp(user):
    build(user, "cpp")
    assert "identical" in user("./matmul")


def test_c_with_cmake_and_with_pkg_config(user):
    build(user, "c")
    user(f"cc -std=c99 {STRICT} $EXAMPLES/c/mac.c $(pkg-config --cflags --libs mxhw) -o plain")
    for program in ("./mac", "./plain"):
        # The block is 1, -2, 3, 0.5 under the scale 2^-1, which is code 126.
        assert user(program).endswith("scale field 6, sum of squares 14.25\n")


@pytest.mark.integration
def test_systemc(user):
    build(user, "systemc", flags="")
    assert "RTL agree" in user("./swap")
    narrow, wide = (map(int, row) for row in re.findall(r"(\d+) cycles.* (\d+) bytes read", user("./system")))
    (narrow_cycles, narrow_bytes), (wide_cycles, wide_bytes) = narrow, wide
    blocks = (256 + 4) * 1024 // 32
    assert (narrow_bytes, wide_bytes) == (blocks * 132 // 8, blocks * 136 // 8)
    assert narrow_cycles < wide_cycles


@pytest.mark.integration
def test_dpi(user):
    assert "PASS: 200 runs" in user("$EXAMPLES/dpi/run.sh")


def test_every_function_of_the_dpi_package(user):
    output = user(f"$EXAMPLES/dpi/run.sh '{Path(__file__).with_name('package_tb.sv')}'", fails=True)
    assert "All values are right" in output
    assert "mxhw: --scale-bits must be from 1 to 8" in output


def test_python(user):
    output = user("python $EXAMPLES/python/scale_widths.py")
    assert "need 4 scale bits" in output
    results = dict(re.findall(r"^(\d) bits: (.*)", output, re.MULTILINE))
    assert results["8"] == results["4"] != results["3"]


@pytest.mark.integration
def test_cocotb(user):
    assert "PASS=1 FAIL=0" in user("env -u PYTEST_CURRENT_TEST python $EXAMPLES/cocotb/mac_bench.py")
