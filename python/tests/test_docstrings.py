"""Each routine's docstring has an example, which is right."""

import doctest

import numpy
import pytest
import shoalblas

NAMES = ["Batch", *(name for name in shoalblas.__all__ if name.islower() and name != "backend")]


@pytest.mark.skipif(shoalblas.backend() != "cpu", reason="the examples use NumPy")
@pytest.mark.parametrize("name", NAMES)
def test_example(name):
    text, names = getattr(shoalblas, name).__doc__, {**vars(shoalblas), "numpy": numpy}
    failed, attempted = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    )
    assert (failed, attempted > 0) == (0, True)
