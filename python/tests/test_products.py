"""gemm, symm, hemm, syrk and herk: every type, option and storage order, against NumPy."""

import itertools

import numpy
import pytest
from shoalblas import Batch, gemm, hemm, herk, symm, syrk
from test_results import assert_close, each_type, op, random


def scalars(dtype):
    return (0.5 - 0.25j, 0.25j) if "complex" in dtype else (0.5, 0.25)


def in_triangle(n, upper):
    return numpy.tri(n, dtype=bool).T if upper else numpy.tri(n, dtype=bool)


def symmetric(values, upper, trans):
    """What is stored, with NaN where nothing may be read, and what it means."""
    meant = (values + op(values, trans)) / 2
    return numpy.where(in_triangle(values.shape[-1], upper), meant, numpy.nan).astype(values.dtype), meant


@each_type
def test_gemm(arrays, dtype):
    alpha, beta = scalars(dtype)
    for trans_a, trans_b, *orders in itertools.product("NTC", "NTC", "CF", "CF", "CF"):
        hosts = op(random(dtype, 2, 5, 3), trans_a), op(random(dtype, 3, 4), trans_b), random(dtype, 2, 5, 4)
        a, b, c = (arrays.put(host, order, 1) for host, order in zip(hosts, orders))
        product = op(hosts[0], trans_a).astype(numpy.clongdouble) @ op(hosts[1], trans_b)
        assert_close(arrays.get(gemm(a, b, trans_a=trans_a, trans_b=trans_b)), product, dtype)
        assert gemm(a, b, trans_a=trans_a, trans_b=trans_b, alpha=alpha, beta=beta, out=c) is c
        assert_close(arrays.get(c), alpha * product + beta * hosts[2], dtype)


@each_type
@pytest.mark.parametrize(("routine", "trans"), [(symm, "T"), (hemm, "C")])
def test_symm_and_hemm(arrays, dtype, routine, trans):
    alpha, beta = scalars(dtype)
    for side, upper, *orders in itertools.product(("left", "right"), (False, True), "CF", "CF", "CF"):
        n = 5 if side == "left" else 3
        stored, meant = symmetric(random(dtype, 2, n, n), upper, trans)
        hosts, vector = (stored, random(dtype, 2, 5, 3), random(dtype, 2, 5, 3)), random(dtype, 2 * n)
        a, b, c = (arrays.put(host, order, 1) for host, order in zip(hosts, orders))
        product = meant @ hosts[1] if side == "left" else hosts[1] @ meant
        assert_close(arrays.get(routine(a, b, upper=upper, side=side)), product, dtype)
        routine(a, b, upper=upper, side=side, alpha=alpha, beta=beta, out=c)
        assert_close(arrays.get(c), alpha * product + beta * hosts[2], dtype)
        product = meant @ vector[::2] if side == "left" else vector[::2] @ meant
        assert_close(arrays.get(routine(a, arrays.put(vector)[::2], upper=upper, side=side)), product, dtype)


@each_type
@pytest.mark.parametrize(("routine", "adjoint"), [(syrk, "T"), (herk, "C")])
def test_syrk_and_herk(arrays, dtype, routine, adjoint):
    alpha, beta = scalars(dtype) if routine is syrk else (0.5, 0.25)
    for trans, upper, a_order, c_order in itertools.product(("N", adjoint), (False, True), "CF", "CF"):
        factor, mask = random(dtype, 2, 5, 3), in_triangle(5, upper)
        stored, meant = symmetric(random(dtype, 2, 5, 5), upper, adjoint)
        a, c = arrays.put(op(factor, trans), a_order, 1), arrays.put(stored, c_order, 2)
        product = factor.astype(numpy.clongdouble) @ op(factor, adjoint)
        assert_close(arrays.get(routine(a, upper=upper, trans=trans)), product * mask, dtype)
        found = arrays.get(routine(a, upper=upper, trans=trans, alpha=alpha, beta=beta, out=c))
        assert_close(found[:, mask], (alpha * product + beta * meant)[:, mask], dtype)
        assert numpy.isnan(found[:, ~mask]).all()


@each_type
@pytest.mark.parametrize(("a_order", "b_order"), ["CC", "CF", "FC", "FF"])
def test_products_of_mixed_sizes(arrays, dtype, a_order, b_order):
    sizes = [(3, 2), (0, 4), (20, 1), (1, 5), (7, 0)]
    squares, hosts = [random(dtype, m, m) / 4 for m, _ in sizes], [random(dtype, *size) for size in sizes]
    a = Batch(arrays.put(each, a_order, 1) for each in squares)
    b = Batch(arrays.put(each, b_order) for each in hosts)
    results = gemm(a, b, trans_a="C"), symm(a, b, upper=True), syrk(b, upper=False), herk(b, upper=True)
    for square, host, *found in zip(squares, hosts, *results, hemm(results[3], b, upper=True, alpha=0.125)):
        whole = numpy.triu(square) + numpy.triu(square, 1).T
        gram = host @ op(host, "C")
        expected = (
            op(square, "C") @ host,
            whole @ host,
            numpy.tril(host @ host.T),
            numpy.triu(gram),
            gram @ host / 8,
        )
        for each, wanted in zip(found, expected):
            assert_close(arrays.get(each), wanted, dtype)


def test_a_product_with_no_terms_is_zero(arrays):
    a = arrays.put(numpy.ones((2, 3, 2, 0))).swapaxes(0, 1)
    assert_close(arrays.get(gemm(a, a[:, :1], trans_b="T")), numpy.zeros((3, 2, 2, 2)), "float64")
    assert_close(arrays.get(syrk(a, upper=True)), numpy.zeros((3, 2, 2, 2)), "float64")
