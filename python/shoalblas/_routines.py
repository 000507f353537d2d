"""The routines. Dimensions before a matrix or vector are a batch, and so is a list or a Batch of arrays."""

from __future__ import annotations

from ._frameworks import Array
from ._repeat import perform
from ._translate import Side, Trans, inverse, product, triangular, update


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
    """Solves op(a) @ x = alpha * b, or on the right side x @ op(a) = alpha * b. `out` may be b."""
    return perform(triangular, {"a": a, "b": b}, out, "trsm_outofplace", upper, side, trans, unit, alpha)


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
    """Computes alpha * op(a) @ b, or on the right side alpha * b @ op(a). `out` may be b."""
    return perform(triangular, {"a": a, "b": b}, out, "trmm", upper, side, trans, unit, alpha)


def trtri(a: Array, *, upper: bool, unit: bool = False, out: Array = None) -> Array:
    """Inverts a triangle. `out` may be a. The other triangle is left alone, and in a new array is zero."""
    return perform(inverse, {"a": a}, out, upper, unit)


def gemv(
    a: Array, x: Array, *, trans: Trans = "N", alpha: complex = 1, beta: complex = 0, out: Array = None
) -> Array:
    """Computes alpha * op(a) @ x + beta * out. The last dimension of x is the vector."""
    return perform(product, {"a": a, "x": x}, out, trans, alpha, beta)


def ger(x: Array, y: Array, *, conj: bool = False, alpha: complex = 1, out: Array = None) -> Array:
    """Adds alpha * outer(x, y) to `out`, or to a new array of zeros. `conj` conjugates y."""
    return perform(update, {"x": x, "y": y}, out, conj, alpha)
