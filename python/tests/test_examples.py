"""The examples agree with plain PyTorch, and the manual's first program runs."""

import pathlib
import re
import subprocess
import sys

import pytest

pytest.importorskip("torch")
ROOT = pathlib.Path(__file__).parents[2]


@pytest.mark.parametrize("command", ["gaussian_processes.py --points 20", "kalman_filters.py --steps 3"])
def test_example(command):
    script, *options = command.split()
    arguments = [sys.executable, ROOT / "python/examples" / script, *options]
    assert (
        "the results agree" in subprocess.run(arguments, stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def test_the_first_program():
    manual, names = (ROOT / "docs/python.md").read_text("utf-8"), {}
    exec(re.search("```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert (names["a"] @ names["x"] - names["b"]).abs().max() < 1e-4
