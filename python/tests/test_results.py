"""Every routine, type, option and storage order, against NumPy in higher precision."""

import itertools

import numpy
import pytest
from shoalblas import Batch, LayoutError, gemv, ger, trmm, trsm, trtri

each_type = pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
generator = numpy.random.default_rng(1)


def random(dtype, *shape):
    values = generator.uniform(-1, 1, shape) + 1j * generator.uniform(-1, 1, shape)
    return (values if "complex" in dtype else values.real).astype(dtype)


def triangle(dtype, *shape, upper=False, unit=False):
    """What is stored, with NaN where nothing may be read, and what it means."""
    n = shape[-1]
    values = (random(dtype, *shape, n) / max(n, 1) + 2 * numpy.eye(n)).astype(dtype)
    mask = numpy.tri(n, k=-unit, dtype=bool)
    mask = mask.T if upper else mask
    meant = numpy.where(mask, values, unit * numpy.eye(n)).astype(numpy.clongdouble)
    return numpy.where(mask, values, numpy.nan).astype(dtype), meant


def op(matrix, trans):
    return {"N": matrix, "T": matrix.swapaxes(-1, -2), "C": matrix.swapaxes(-1, -2).conj()}[trans]


def assert_close(found, expected, dtype):
    assert found.shape == expected.shape
    assert numpy.abs(found - expected).max(initial=0) <= 32 * numpy.finfo(dtype).eps


@each_type
def test_triangular_options_and_orders(arrays, dtype):
    alpha = 0.5 - 0.25j if "complex" in dtype else 0.5
    for side, upper, trans, unit, a_order, b_order in itertools.product(
        ("left", "right"), (False, True), "NTC", (False, True), "CF", "CF"
    ):
        stored, meant = triangle(dtype, 2, 5 if side == "left" else 3, upper=upper, unit=unit)
        host = random(dtype, 2, 5, 3)
        a, b = arrays.put(stored, a_order, 1), arrays.put(host, b_order, 2)
        options = {"upper": upper, "side": side, "trans": trans, "unit": unit, "alpha": alpha}
        if trans == "C" and "complex" in dtype and a_order != b_order:
            with pytest.raises(LayoutError, match="both row-major or both column-major"):
                trsm(a, b, **options)
            continue

        def times(x, factor=op(meant, trans), left=side == "left"):  # noqa: B008
            return factor @ x if left else x @ factor

        assert_close(times(arrays.get(trsm(a, b, **options))), alpha * host, dtype)
        assert (arrays.get(b) == host).all()
        assert trmm(a, b, **options, out=b) is b
        assert_close(arrays.get(b), alpha * times(host), dtype)


@pytest.mark.parametrize(
    ("a_batch", "b_batch"),
    [((), ()), ((), (3,)), ((2, 3), ()), ((2, 1), (2, 3)), ((3,), (2, 1)), ((0,), (1,))],
)
def test_batch_dimensions_broadcast(arrays, a_batch, b_batch):
    (stored, meant), host = triangle("float64", *a_batch, 4), random("float64", *b_batch, 4, 2)
    assert_close(arrays.get(trmm(arrays.put(stored), arrays.put(host), upper=False)), meant @ host, "float64")


def test_slices_of_a_batch_are_worked_on_in_place(arrays):
    (stored, meant), host = triangle("float64", 4), random("float64", 3, 4, 4, 2)
    b = arrays.put(host)
    trmm(arrays.put(stored), b[::2, 1:], upper=False, out=b[::2, 1:])
    host[::2, 1:] = (meant @ host[::2, 1:]).real
    assert_close(arrays.get(b), host, "float64")


def test_one_dimensional_b_is_a_vector(arrays):
    (stored, meant), host = triangle("complex128", 6), random("complex128", 12)
    a, b = arrays.put(stored), arrays.put(host)[::2]
    assert_close(meant @ arrays.get(trsm(a, b, upper=False)), host[::2], "float64")
    assert_close(arrays.get(trsm(a, b, upper=False, side="right")) @ meant, host[::2], "float64")


@each_type
def test_trtri(arrays, dtype):
    for upper, unit, order in itertools.product((False, True), (False, True), "CF"):
        stored, meant = triangle(dtype, 2, 7, upper=upper, unit=unit)
        a = arrays.put(stored, order, 1)
        inverse = arrays.get(trtri(a, upper=upper, unit=unit))
        assert_close(meant @ inverse, numpy.stack([numpy.eye(7)] * 2), dtype)
        trtri(a, upper=upper, unit=unit, out=a)
        numpy.testing.assert_array_equal(arrays.get(a), numpy.where(numpy.isnan(stored), stored, inverse))


@each_type
def test_gemv(arrays, dtype):
    for trans, order in itertools.product("NTC", "CF"):
        a = random(dtype, 2, 5, 3)
        length, terms = op(a, trans).shape[1:]
        x, y = random(dtype, 2, 2 * terms), random(dtype, 2, length)
        product = numpy.einsum("pij,pj->pi", op(a, trans).astype(numpy.clongdouble), x[:, ::2])
        operands = arrays.put(a, order, 1), arrays.put(x)[:, ::2]
        assert_close(arrays.get(gemv(*operands, trans=trans)), product, dtype)
        out = gemv(*operands, trans=trans, alpha=0.5, beta=2, out=arrays.put(y))
        assert_close(arrays.get(out), 0.5 * product + 2 * y, dtype)


def test_an_empty_sum_is_zero(arrays):
    a, x = arrays.put(numpy.ones((2, 0))), arrays.put(numpy.ones(0))
    assert arrays.get(gemv(a, x)).tolist() == [0, 0]
    assert arrays.get(gemv([a], [x], beta=3, out=[arrays.put(numpy.ones(2))])[0]).tolist() == [3, 3]


@each_type
def test_ger(arrays, dtype):
    for conj, order in itertools.product((False, True), "CF"):
        x, y, a = random(dtype, 2, 5), random(dtype, 3), random(dtype, 2, 5, 3)
        outer = x[..., None].astype(numpy.clongdouble) * (y.conj() if conj else y)
        assert_close(arrays.get(ger(arrays.put(x), arrays.put(y), conj=conj)), outer, dtype)
        out = ger(arrays.put(x), arrays.put(y), conj=conj, alpha=2, out=arrays.put(a, order, 1))
        assert_close(arrays.get(out), a + 2 * outer, dtype)


def test_negative_strides_of_vectors_and_batches(arrays):
    if arrays.name == "torch":
        pytest.skip("a tensor has no negative strides")
    a, x, out = (
        random("float32", 3, 4, 2),
        random("float32", 3, 2),
        arrays.put(numpy.zeros((3, 4), "float32")),
    )
    gemv(arrays.put(a)[::-1], arrays.put(x)[:, ::-1], out=out[::-1, ::-1])
    assert_close(arrays.get(out)[::-1, ::-1], numpy.einsum("pij,pj->pi", a[::-1], x[:, ::-1]), "float32")


@each_type
@pytest.mark.parametrize("order", "CF")
def test_lists_are_variable_size_batches(arrays, dtype, order):
    sizes = [(3, 2), (0, 4), (40, 1), (1, 5), (3, 2), (7, 0)]
    stored, meant = zip(*(triangle(dtype, m) for m, _ in sizes))
    hosts, vectors = [random(dtype, *size) for size in sizes], [random(dtype, m) / 8 for m, _ in sizes]
    a = Batch(arrays.put(each, order, 1) for each in stored)
    b, x = [arrays.put(each, order) for each in hosts], [arrays.put(each) for each in vectors]

    y = gemv(b, x, trans="C")
    results = trsm(a, b, upper=False), trmm(a, x, upper=False), trtri(a, upper=False), y, ger(x, y, conj=True)
    for factor, host, vector, *found in zip(meant, hosts, vectors, *results):
        solution, product, inverse, sums, outer = map(arrays.get, found)
        assert_close(factor @ solution, host, dtype)
        assert_close(product, factor @ vector, dtype)
        assert_close(factor @ inverse, numpy.eye(len(factor)), dtype)
        assert_close(sums, op(host, "C") @ vector, dtype)
        assert_close(outer, numpy.outer(vector, sums.conj()), dtype)


def test_a_prepared_batch_sees_new_contents(arrays):
    a = Batch(arrays.put(2 * numpy.eye(n)) for n in (1, 3))
    b = Batch(arrays.put(numpy.ones((n, 2))) for n in (1, 3))
    assert trsm(a, b, upper=True, out=b) is b
    b[1][...] = 8
    trsm(a, b, upper=True, out=b)
    assert [arrays.get(each).tolist() for each in b] == [[[0.25] * 2], [[4] * 2] * 3]


def test_empty_lists():
    assert trsm([], [], upper=True) == trtri([], upper=True) == gemv([], []) == ger([], []) == []


@pytest.mark.parametrize("order", "CF")
def test_a_repeated_call_takes_its_new_arrays(arrays, order):
    kept = []  # so that no address comes round again
    for _ in range(2):
        (stored, meant), host, vector = (
            triangle("float64", 2, 4),
            random("float64", 2, 4, 3),
            random("float64", 3),
        )
        a, b, x = arrays.put(stored), arrays.put(host, order), arrays.put(vector)
        y = gemv(b, x)
        kept.append([a, b, x, y, trmm(a, b, upper=False), trtri(a, upper=False), ger(y, x)])
        product, inverse, outer = map(arrays.get, kept[-1][4:])
        assert_close(product, meant @ host, "float64")
        assert_close(meant @ inverse @ host, host, "float64")
        assert_close(outer, (host @ vector)[..., None] * vector, "float64")
        assert_close(arrays.get(trmm(a, b, upper=False, out=b)), product, "float64")
