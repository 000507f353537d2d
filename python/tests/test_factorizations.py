"""Cholesky and LU: every type, option and storage order, judged by their residuals."""

import itertools

import numpy
import pytest
from shoalblas import Batch, LinAlgError, getrf, getri, getrs, potrf, potrs, solve
from test_products import in_triangle, symmetric
from test_results import assert_close, each_type, generator, op, random


def definite(dtype, *shape, upper=False):
    n = shape[-1]
    return symmetric((random(dtype, *shape, n) / max(n, 1) + 2 * numpy.eye(n)).astype(dtype), upper, "C")


def regular(dtype, *shape):
    """Well conditioned, but only with pivoting."""
    n = shape[-1]
    values = random(dtype, *shape, n) / max(n, 1) + 2 * numpy.eye(n)
    return values[..., generator.permutation(n), :].astype(dtype)


def rebuilt(lu, pivots):
    (m, n), k = lu.shape, len(pivots)
    product = (numpy.tril(lu, -1) + numpy.eye(m, n))[:, :k] @ numpy.triu(lu)[:k]
    for row in reversed(range(k)):
        product[[row, pivots[row] - 1]] = product[[pivots[row] - 1, row]]
    return product


@each_type
def test_potrf(arrays, dtype):
    for upper, order in itertools.product((False, True), "CF"):
        (stored, meant), mask = definite(dtype, 2, 6, upper=upper), in_triangle(6, upper)
        a, other = arrays.put(stored, order, 1), arrays.put(numpy.full_like(stored, 7), order)
        factor, info = map(arrays.get, potrf(a, upper=upper))
        assert_close(op(factor, "C") @ factor if upper else factor @ op(factor, "C"), meant, dtype)
        assert (info.tolist(), info.dtype) == ([0, 0], "int32")
        assert potrf(a, upper=upper, out=other)[0] is other
        numpy.testing.assert_array_equal(arrays.get(other), numpy.where(mask, factor, 7))
        numpy.testing.assert_array_equal(arrays.get(a), stored)
        potrf(a, upper=upper, check=True, out=a)
        numpy.testing.assert_array_equal(arrays.get(a), numpy.where(mask, factor, stored))


@each_type
def test_potrs(arrays, dtype):
    for upper, a_order, b_order, x_order in itertools.product((False, True), "CF", "CF", "CF"):
        (stored, meant), host = definite(dtype, 2, 6, upper=upper), random(dtype, 2, 6, 3)
        a, b, x = arrays.put(stored, a_order, 1), arrays.put(host, b_order), arrays.put(host * 0, x_order)
        potrf(a, upper=upper, out=a)
        assert_close(meant @ arrays.get(potrs(a, b, upper=upper)), host, dtype)
        assert_close(meant[0] @ arrays.get(potrs(a[0], b[0, :, 1], upper=upper)), host[0, :, 1], dtype)
        for out in (x, b):
            assert potrs(a, b, upper=upper, out=out) is out
            assert_close(meant @ arrays.get(out), host, dtype)


@each_type
def test_getrf(arrays, dtype):
    for shape, order in itertools.product([(5, 5), (6, 3), (3, 6), (0, 2)], "CF"):
        host = random(dtype, 2, *shape)
        a = arrays.put(host, order, 1)
        lu, pivots, info = map(arrays.get, getrf(a))
        assert (pivots.shape, pivots.dtype, info.tolist()) == ((2, min(shape)), "int32", [0, 0])
        assert_close(numpy.stack(list(map(rebuilt, lu, pivots))), host, dtype)
        assert (arrays.get(a) == host).all()
        assert getrf(a, out=a)[0] is a
        assert (arrays.get(a) == lu).all()


@each_type
def test_getrs_getri_and_solve(arrays, dtype):
    for a_order, b_order in itertools.product("CF", "CF"):
        matrix, host = regular(dtype, 2, 6), random(dtype, 2, 6, 3)
        a, b = arrays.put(matrix, a_order, 1), arrays.put(host, b_order, 2)
        assert_close(matrix @ arrays.get(solve(a, b)), host, dtype)
        assert_close(matrix[0] @ arrays.get(solve(a[0], b[0, :, 1])), host[0, :, 1], dtype)
        assert (arrays.get(a) == matrix).all()
        lu, pivots, _ = getrf(a, out=a)
        for trans in "NTC":
            assert_close(op(matrix, trans) @ arrays.get(getrs(lu, pivots, b, trans=trans)), host, dtype)
        assert getrs(lu, pivots, b, out=b) is b
        assert_close(matrix @ arrays.get(b), host, dtype)
        for out in (None, lu):
            inverse, info = map(arrays.get, getri(lu, pivots, out=out))
            assert_close(matrix @ inverse, numpy.stack([numpy.eye(6)] * 2), dtype)
            assert info.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("a_batch", "b_batch"), [((), (3,)), ((2, 3), ()), ((2, 1), (2, 3)), ((3, 1, 2), (5, 1)), ((2, 1), (0,))]
)
def test_batch_dimensions_broadcast(arrays, a_batch, b_batch):
    matrix, (stored, meant) = regular("float64", *a_batch, 4), definite("float64", *a_batch, 4)
    host = random("float64", *b_batch, 4, 2)
    a, b = arrays.put(matrix), arrays.put(host)
    wanted = numpy.broadcast_to(host, (*numpy.broadcast_shapes(a_batch, b_batch), 4, 2))
    factor, info = potrf(arrays.put(stored), upper=False)
    assert info.shape == a_batch
    assert_close(meant @ arrays.get(potrs(factor, b, upper=False)), wanted, "float64")
    assert_close(matrix @ arrays.get(solve(a, b)), wanted, "float64")
    assert_close(matrix @ arrays.get(getrs(*getrf(a)[:2], b)), wanted, "float64")


@each_type
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", [list, Batch])
def test_mixed_sizes(arrays, dtype, order, kind):
    sizes = [(3, 2), (0, 4), (40, 1), (1, 5), (7, 0)]
    stored, meant = zip(*(definite(dtype, n) for n, _ in sizes))
    matrices, hosts = [regular(dtype, n) for n, _ in sizes], [random(dtype, *size) for size in sizes]
    s, a, b = (kind(arrays.put(each, order, 1) for each in group) for group in (stored, matrices, hosts))
    (factors, info), (lu, pivots, lu_info) = potrf(s, upper=False), getrf(a)
    assert type(factors) is type(pivots) is kind
    assert arrays.get(info).tolist() == arrays.get(lu_info).tolist() == [0] * 5
    results = factors, potrs(factors, b, upper=False), getrs(lu, pivots, b), solve(a, b), getri(lu, pivots)[0]
    for definite_one, matrix, host, *found in zip(meant, matrices, hosts, *results, *getrf(b)[:2]):
        factor, x, y, z, inverse, *of_b = map(arrays.get, found)
        assert_close(factor @ op(factor, "C"), definite_one, dtype)
        for product in (definite_one @ x, matrix @ y, matrix @ z):
            assert_close(product, host, dtype)
        assert_close(matrix @ inverse, numpy.eye(len(matrix)), dtype)
        assert_close(rebuilt(*of_b), host, dtype)
    potrf(s, upper=False, out=s)
    for found, factor in zip(map(arrays.get, s), map(arrays.get, factors)):
        numpy.testing.assert_array_equal(
            found, numpy.where(in_triangle(len(found), False), factor, numpy.nan)
        )


def test_a_failed_problem_is_reported_and_spoils_no_other(arrays):
    host = numpy.tile(numpy.eye(3), (2, 2, 1, 1))
    host[1, 0, 1, 1] = 0
    a, b = arrays.put(host), arrays.put(numpy.ones(3))
    lu, pivots, info = getrf(a)
    for codes in (info, potrf(a, upper=True)[1], getri(lu, pivots)[1]):
        assert arrays.get(codes).tolist() == [[0, 0], [2, 0]]
    assert numpy.isfinite(arrays.get(solve(a, b, check=False))).all(-1).tolist() == [
        [True, True],
        [False, True],
    ]
    for message, call in [
        (r"a\[1, 0\] is not positive definite: .* order 2", lambda: potrf(a, upper=True, check=True)),
        (r"a\[1, 0\] is singular: pivot 2 is zero", lambda: getrf(a, check=True)),
        (r"lu\[1, 0\] is singular", lambda: getri(lu, pivots, check=True)),
        (r"a is singular", lambda: solve(a[1, 0], b, out=b)),
        (r"a\[1\] is singular", lambda: solve([a[0, 0], a[1, 0]], [b, b])),
    ]:
        with pytest.raises(LinAlgError, match=message):
            call()
    assert arrays.get(b).tolist() == [1, 1, 1]


def test_empty_lists():
    assert potrf([], upper=True) == getri([], []) == ([], [])
    assert getrf([]) == ([], [], [])
    assert potrs([], [], upper=True) == getrs([], [], []) == solve([], []) == []
