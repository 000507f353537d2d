"""A Batch keeps a batch plan."""

import gc
from unittest import mock

import numpy
import pytest
from shoalblas import Batch, _plans, gemv


@pytest.fixture
def calls():
    """Counts the calls of a function that makes or destroys plans."""
    with mock.patch.object(_plans, "invoke", wraps=_plans.invoke) as invoke:
        yield lambda name: [call.args[0] for call in invoke.call_args_list].count(f"shoal_{name}_batch_plan")


def ones(arrays, *shapes):
    return [arrays.put(numpy.ones(shape)) for shape in shapes]


def test_batches_make_one_plan_and_lists_none(arrays, calls):
    operands = ones(arrays, (2, 3), (41, 5)), ones(arrays, 3, 5), ones(arrays, 2, 41)
    gemv(*operands[:2], out=operands[2])
    assert calls("create") == 0
    a, x, y = map(Batch, operands)
    for alpha in (1, 2, 3):
        gemv(a, x, alpha=alpha, out=y)
        assert [arrays.get(each).tolist() for each in y] == [[3 * alpha] * 2, [5 * alpha] * 41]
    assert calls("create") == 1


def test_new_sizes_at_old_addresses_are_studied_afresh(arrays):
    a, x = Batch(ones(arrays, (2, 3), (4, 5))), Batch(ones(arrays, 3, 5))
    for step in range(1, 6):
        wholes = ones(arrays, 2 * step, 4 * step)
        gemv(a, x, out=Batch(each[::step] for each in wholes))
        assert arrays.get(wholes[1]).tolist() == ([5] + [1] * (step - 1)) * 4


def test_a_plan_ends_with_its_batch(arrays, calls):
    for n in range(11, 15):
        gemv(Batch(ones(arrays, (n, n))), Batch(ones(arrays, n)), out=Batch(ones(arrays, n)))
        gc.collect()
    assert calls("create") == 4
    assert calls("destroy") >= 3
