"""A call is translated once, and later does no work in Python for each problem."""

import contextlib
import sys
from unittest import mock

import numpy
import pytest
from shoalblas import Batch, LayoutError, _pointers, gemm, gemv, potrf, potrs, trmm, trtri
from test_results import assert_close, random


def python_calls(work):
    events = []
    sys.setprofile(lambda *event: events.append(event[1]))
    try:
        work()
    finally:
        sys.setprofile(None)
    return events.count("call") + events.count("c_call")


def on_a_broadcast_batch(arrays, count):
    a, b = arrays.put(numpy.ones((count, 1, 2, 2))), arrays.put(numpy.ones((3, 2, 1)))
    return lambda: gemm(a, b)


def on_a_ragged_batch(arrays, count):
    a = Batch(arrays.put(numpy.eye(1 + i % 5)) for i in range(count))
    b = Batch(arrays.put(numpy.ones(1 + i % 5)) for i in range(count))

    def work():
        factors = potrf(a, upper=False)[0]
        x = potrs(factors, b, upper=False)
        trmm(trtri(factors, upper=False), x, upper=False, out=x)

    return work


@pytest.mark.parametrize("prepare", [on_a_broadcast_batch, on_a_ragged_batch])
def test_python_s_work_does_not_grow_with_the_batch(arrays, prepare):
    counts = []
    for work in (prepare(arrays, 5), prepare(arrays, 300)):
        work()
        counts.append(min(python_calls(work) for _ in range(3)))
    assert 0 < counts[1] < counts[0] + 100


@pytest.mark.parametrize("has_patterns", [True, False])
def test_batch_dimensions_in_any_order(arrays, has_patterns):
    full = mock.patch.multiple(_pointers, _patterns={}, _bytes_left_for_patterns=0)
    with contextlib.nullcontext() if has_patterns else full:
        for _ in range(2):
            a, b = random("float64", 3, 4, 5, 4), random("float64", 7, 1, 1, 4, 2)
            heads = arrays.put(a).swapaxes(1, 2)  # [B, T, H, D] as B x H matrices
            assert_close(arrays.get(gemm(heads, arrays.put(b))), a.swapaxes(1, 2) @ b, "float64")


def test_scalars_change_from_call_to_call(arrays):
    a, x = arrays.put(numpy.eye(2)), arrays.put(numpy.ones(2))
    for operands in ((a, x), (Batch([a]), Batch([x]))):
        for alpha in (2, 3, 0.5, 0.25, numpy.float32(4)):
            assert arrays.get(gemv(*operands, alpha=alpha)[0]).max() == alpha
        with pytest.raises(TypeError, match="alpha is 4j"):
            gemv(*operands, alpha=4j)


def test_a_returned_batch_is_a_sequence_of_lasting_arrays(arrays):
    a = Batch(arrays.put(2 * numpy.eye(n)) for n in (1, 2, 3))
    x = Batch(arrays.put(numpy.ones(n)) for n in (1, 2, 3))
    y, other = gemv(a, x), gemv(a, x, alpha=2)
    assert [len(y), y[-1] is y[2], [each.shape[0] for each in y[1:]]] == [3, True, [2, 3]]
    y[1][...] = 5
    assert [arrays.get(each).tolist() for each in gemv(a, y)] == [[4], [10, 10], [4, 4, 4]]
    assert arrays.get(other[1]).tolist() == [4, 4]
    for read, written in ((y, y), (y, Batch(y)), (Batch(y), y)):
        with pytest.raises(LayoutError, match="out overlaps x"):
            gemv(a, read, out=written)


def test_a_unit_diagonal_and_the_other_triangle_of_a_list_stay(arrays):
    a = [arrays.put(numpy.array([[7.0, 8], [2, 9]]))]
    assert arrays.get(trtri(a, upper=False, unit=True)[0]).tolist() == [[1, 0], [-2, 1]]
    assert arrays.get(trtri(a, upper=False, unit=True, out=a)[0]).tolist() == [[7, 8], [-2, 9]]
