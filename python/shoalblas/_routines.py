"""The routines. Dimensions before a matrix or vector are a batch, and so is a list or a Batch of arrays."""

from __future__ import annotations

from . import _blas, _lapack
from ._dispatch import perform
from ._frameworks import Array
from ._options import Side, Trans


def trsm(
    a: Array,
    b: Array,
    *,
    upper: bool,
    side: Side = "left",
    trans: Trans = "N",
    unit: bool = False,
    alpha: complex = 1,
    out: Array = None,
) -> Array:
    """Solves op(a) @ x = alpha * b, or on the right side x @ op(a) = alpha * b. `out` may be b.

    >>> trsm(numpy.array([[2.0, 0], [1, 1]]), numpy.array([2.0, 3]), upper=False)
    array([1., 2.])
    """
    return perform(_blas.trsm, {"a": a, "b": b}, out, (upper, side, trans, unit), (alpha,))


def trmm(
    a: Array,
    b: Array,
    *,
    upper: bool,
    side: Side = "left",
    trans: Trans = "N",
    unit: bool = False,
    alpha: complex = 1,
    out: Array = None,
) -> Array:
    """Computes alpha * op(a) @ b, or on the right side alpha * b @ op(a), for a triangle a. `out` may be b.

    >>> trmm(numpy.array([[2.0, 0], [1, 1]]), numpy.array([1.0, 2]), upper=False)
    array([2., 3.])
    """
    return perform(_blas.trmm, {"a": a, "b": b}, out, (upper, side, trans, unit), (alpha,))


def trtri(a: Array, *, upper: bool, unit: bool = False, out: Array = None) -> Array:
    """Inverts a triangle. `out` may be a. The other triangle is left alone, and in a new array is zero.

    >>> trtri(numpy.array([[2.0, 0], [1, 1]]), upper=False).tolist()
    [[0.5, 0.0], [-0.5, 1.0]]
    """
    return perform(_blas.trtri, {"a": a}, out, (upper, unit))


def gemv(
    a: Array, x: Array, *, trans: Trans = "N", alpha: complex = 1, beta: complex = 0, out: Array = None
) -> Array:
    """Computes alpha * op(a) @ x + beta * out. The last dimension of x is the vector.

    >>> gemv(numpy.array([[1.0, 2], [3, 4]]), numpy.ones(2))
    array([3., 7.])
    """
    return perform(_blas.gemv, {"a": a, "x": x}, out, (trans,), (alpha, beta))


def ger(x: Array, y: Array, *, conj: bool = False, alpha: complex = 1, out: Array = None) -> Array:
    """Adds alpha * outer(x, y) to `out`, or to a new array of zeros. `conj` conjugates y.

    >>> ger(numpy.array([1.0, 2]), numpy.array([3.0, 4])).tolist()
    [[3.0, 4.0], [6.0, 8.0]]
    """
    return perform(_blas.ger, {"x": x, "y": y}, out, (conj,), (alpha,))


def gemm(
    a: Array,
    b: Array,
    *,
    trans_a: Trans = "N",
    trans_b: Trans = "N",
    alpha: complex = 1,
    beta: complex = 0,
    out: Array = None,
) -> Array:
    """Computes alpha * op(a) @ op(b) + beta * out.

    >>> gemm(numpy.array([[1.0, 2], [3, 4]]), numpy.ones((2, 1)), trans_a="T").tolist()
    [[4.0], [6.0]]
    """
    return perform(_blas.gemm, {"a": a, "b": b}, out, (trans_a, trans_b), (alpha, beta))


def symm(
    a: Array,
    b: Array,
    *,
    upper: bool,
    side: Side = "left",
    alpha: complex = 1,
    beta: complex = 0,
    out: Array = None,
) -> Array:
    """Computes alpha * a @ b + beta * out, or on the right side with b @ a, from a triangle of a symmetric a.

    >>> symm(numpy.array([[1.0, 0], [2, 3]]), numpy.ones(2), upper=False)
    array([3., 5.])
    """
    return perform(_blas.symm, {"a": a, "b": b}, out, (upper, side), (alpha, beta))


def hemm(
    a: Array,
    b: Array,
    *,
    upper: bool,
    side: Side = "left",
    alpha: complex = 1,
    beta: complex = 0,
    out: Array = None,
) -> Array:
    """symm for a Hermitian a, whose diagonal counts as real.

    >>> hemm(numpy.array([[1, 0], [2j, 3]]), numpy.ones(2, complex), upper=False)
    array([1.-2.j, 3.+2.j])
    """
    return perform(_blas.hemm, {"a": a, "b": b}, out, (upper, side), (alpha, beta))


def syrk(
    a: Array, *, upper: bool, trans: Trans = "N", alpha: complex = 1, beta: complex = 0, out: Array = None
) -> Array:
    """Computes one triangle of alpha * op(a) @ op(a).T + beta * out.

    The other triangle is left alone, and in a new array is zero.

    >>> syrk(numpy.array([[1.0], [2]]), upper=False).tolist()
    [[1.0, 0.0], [2.0, 4.0]]
    """
    return perform(_blas.syrk, {"a": a}, out, (upper, trans), (alpha, beta))


def herk(
    a: Array, *, upper: bool, trans: Trans = "N", alpha: float = 1, beta: float = 0, out: Array = None
) -> Array:
    """syrk with the conjugate transpose. The scalars are real, and so is the result's diagonal.

    >>> herk(numpy.array([[1], [2j]]), upper=False).tolist()
    [[(1+0j), 0j], [2j, (4+0j)]]
    """
    return perform(_blas.herk, {"a": a}, out, (upper, trans), (alpha, beta))


def potrf(a: Array, *, upper: bool, check: bool = False, out: Array = None) -> tuple[Array, Array]:
    """Factors a positive definite a as L @ L^H, or if upper as U^H @ U, and returns the factor and info.

    One triangle of a is read. `out` may be a; its other triangle is left alone, and in a new array is zero.
    info has an int32 for each problem: 0, or the order of the first leading minor that is not positive.
    With `check`, the call waits for info, and raises LinAlgError if a problem has failed.

    >>> factor, info = potrf(numpy.array([[4.0, 2], [2, 10]]), upper=False)
    >>> factor.tolist(), int(info)
    ([[2.0, 0.0], [1.0, 3.0]], 0)
    """
    results: tuple[Array, Array] = perform(_lapack.potrf, {"a": a}, out, (upper, check))
    return results


def potrs(factor: Array, b: Array, *, upper: bool, out: Array = None) -> Array:
    """Solves a @ x = b with the factor from potrf. `out` may be b.

    >>> factor, _ = potrf(numpy.array([[4.0, 2], [2, 5]]), upper=False)
    >>> potrs(factor, numpy.array([8.0, 12]), upper=False)
    array([1., 2.])
    """
    return perform(_lapack.potrs, {"factor": factor, "b": b}, out, (upper,))


def getrf(a: Array, *, check: bool = False, out: Array = None) -> tuple[Array, Array, Array]:
    """Factors P @ a = L @ U with partial pivoting, and returns both factors in one matrix, pivots and info.

    `out` may be a. Pivots are LAPACK's: int32, counted from 1. info is 0, or counts to the first zero pivot.
    With `check`, the call waits for info, and raises LinAlgError if a problem is singular.

    >>> lu, pivots, info = getrf(numpy.array([[1.0, 3], [2, 4]]))
    >>> lu.tolist(), pivots.tolist(), int(info)
    ([[2.0, 4.0], [0.5, 1.0]], [2, 2], 0)
    """
    results: tuple[Array, Array, Array] = perform(_lapack.getrf, {"a": a}, out, (check,))
    return results


def getrs(lu: Array, pivots: Array, b: Array, *, trans: Trans = "N", out: Array = None) -> Array:
    """Solves op(a) @ x = b with the factors from getrf. `out` may be b.

    >>> lu, pivots, _ = getrf(numpy.array([[1.0, 3], [2, 4]]))
    >>> getrs(lu, pivots, numpy.array([7.0, 10]))
    array([1., 2.])
    """
    return perform(_lapack.getrs, {"lu": lu, "pivots": pivots, "b": b}, out, (trans,))


def getri(lu: Array, pivots: Array, *, check: bool = False, out: Array = None) -> tuple[Array, Array]:
    """Returns the inverse from the factors from getrf, and info. `out` may be lu.

    info and `check` are as in getrf. In place of the inverse, a singular problem has its factors.

    >>> lu, pivots, _ = getrf(numpy.array([[1.0, 3], [2, 4]]))
    >>> getri(lu, pivots)[0].tolist()
    [[-2.0, 1.5], [1.0, -0.5]]
    """
    results: tuple[Array, Array] = perform(_lapack.getri, {"lu": lu, "pivots": pivots}, out, (check,))
    return results


def solve(a: Array, b: Array, *, check: bool = True, out: Array = None) -> Array:
    """Solves a @ x = b by getrf and getrs, and leaves a as it is. `out` may be b.

    It waits for the device, and raises LinAlgError if a problem is singular. With check=False it does
    neither, and that problem's x has Inf or NaN.

    >>> solve(numpy.array([[1.0, 3], [2, 4]]), numpy.array([7.0, 10]))
    array([1., 2.])
    """
    return perform(_lapack.solve, {"a": a, "b": b}, out, (check,))
