"""Checks each routine's arrays and makes its call. The C API sees a row-major matrix as its transpose."""

from __future__ import annotations

from typing import Literal

from ._call import Call, Stored, check_size, shared_orders
from ._errors import LayoutError
from ._frameworks import Array
from ._operands import Operand, Order, Size, Sizes, operand

Side = Literal["left", "right"]
Trans = Literal["N", "T", "C"]

_NONE, _TRANSPOSE, _CONJUGATE_TRANSPOSE = 111, 112, 113
_UPPER, _LOWER = 121, 122
_NON_UNIT, _UNIT = 131, 132
_LEFT, _RIGHT = 141, 142


def _operation(trans: Trans, call: Call) -> int:
    if trans not in ("N", "T", "C"):
        raise ValueError(f"trans is {trans!r}, not 'N', 'T' or 'C'")
    if trans == "C" and call.is_complex:
        return _CONJUGATE_TRANSPOSE
    return _NONE if trans == "N" else _TRANSPOSE


def _toggled(operation: int) -> int:
    return _TRANSPOSE if operation == _NONE else _NONE


def _flag(name: str, value: bool) -> bool:
    """Refuses BLAS's letters, of which "L" and "N" would count as true."""
    if value not in (True, False):
        raise TypeError(f"{name} is {value!r}, not True or False")
    return bool(value)


def _fill(upper: bool, order: Order) -> int:
    return _UPPER if _flag("upper", upper) == (order is Order.COLUMN_MAJOR) else _LOWER


def _diagonal(unit: bool) -> int:
    return _UNIT if _flag("unit", unit) else _NON_UNIT


def _stored_sizes(matrix: Operand, order: Order) -> tuple[Size, Size]:
    return (matrix.rows, matrix.columns) if order is Order.COLUMN_MAJOR else (matrix.columns, matrix.rows)


def _check_same_sizes(result: Operand, like: Operand) -> None:
    for size, expected in zip(result.dimensions, like.dimensions):
        check_size(f"out must have the sizes of {like.name}", result, size, like, expected)


def _triangular_orders(triangle: Operand, orders: list[Order], operation: int) -> tuple[Order, Order, int]:
    """The orders in which to pass the triangle and the other matrices, and the operation for those."""
    for order in orders:
        if order in triangle.orders:
            return order, order, operation
    if operation == _CONJUGATE_TRANSPOSE:  # that would be conjugation alone, which BLAS lacks
        raise LayoutError("with trans='C', complex a and b must be both row-major or both column-major")
    return shared_orders(triangle)[0], orders[0], _toggled(operation)


def triangular(
    a: Array,
    b: Array,
    out: Array,
    routine: str,
    upper: bool,
    side: Side,
    trans: Trans,
    unit: bool,
    alpha: complex,
) -> Call:
    if side not in ("left", "right"):
        raise ValueError(f"side is {side!r}, not 'left' or 'right'")
    left = side == "left"
    triangle, given = operand("a", a, 2), operand("b", b)
    call = Call(triangle, given)
    operation = _operation(trans, call)
    check_size("a must be square", triangle, triangle.rows, triangle, triangle.columns)
    met = given.dimensions[0 if left else -1]
    check_size(f"a does not fit on the {side} of b", triangle, triangle.rows, given, met)
    if out is None:
        out = call.allocate(given.dimensions, shared_orders(given)[0])
    result = call.output(out, given.rank, may_be=given)
    _check_same_sizes(result, given)
    if call.is_empty:
        return call

    if given.rank == 1 and left:
        given, result = given.transposed(), result.transposed()
    a_order, order, operation = _triangular_orders(triangle, shared_orders(given, result), operation)
    stored_side = _LEFT if left == (order is Order.COLUMN_MAJOR) else _RIGHT
    options = stored_side, _fill(upper, a_order), operation, _diagonal(unit)
    matrices = Stored(triangle, a_order), Stored(given, order), Stored(result, order)
    call.run(routine, options, _stored_sizes(given, order), call.scalar("alpha", alpha), *matrices)
    return call


def inverse(a: Array, out: Array, upper: bool, unit: bool) -> Call:
    triangle = operand("a", a, 2)
    call = Call(triangle)
    check_size("a must be square", triangle, triangle.rows, triangle, triangle.columns)
    if out is None:
        out = call.allocate(triangle.dimensions, shared_orders(triangle)[0], zero=True)
    result = call.output(out, 2, may_be=triangle)
    _check_same_sizes(result, triangle)
    if call.is_empty:
        return call

    order = shared_orders(triangle, result)[0]
    options = _fill(upper, order), _diagonal(unit)
    matrices = Stored(triangle, order), Stored(result, order)
    if isinstance(triangle.rows, Sizes):
        call.run_by_size("trtri", options, triangle.rows, *matrices)
    else:
        call.run("trtri", options, [triangle.rows], *matrices)
    return call


def _as_row(vector: Operand) -> Stored:
    """The vector as a matrix for gemm, which conjugates where gemv and ger cannot."""
    if Order.COLUMN_MAJOR not in vector.orders:
        raise LayoutError(f"{vector.name} has a negative stride, so conjugation needs a column-major matrix")
    return Stored(vector)


def _scale_empty_sums(result: Operand, terms: Size, beta: complex) -> None:
    """BLAS leaves y alone where the sum has no terms; array libraries give beta * y."""
    counts = terms.values if isinstance(terms, Sizes) else [terms]
    if 0 in counts:
        for member, count in zip(result.views, counts):
            if count == 0:
                member.source[...] = beta * member.source if beta else 0


def product(a: Array, x: Array, out: Array, trans: Trans, alpha: complex, beta: complex) -> Call:
    matrix, vector = operand("a", a, 2), operand("x", x, 1)
    call = Call(matrix, vector)
    operation = _operation(trans, call)
    length, terms = matrix.dimensions if operation == _NONE else matrix.dimensions[::-1]
    check_size("x does not fit op(a)", vector, vector.columns, matrix, terms)
    if out is None:
        if beta != 0:
            raise ValueError("beta scales out, so it must be 0 when out is not given")
        out = call.allocate([length], Order.ROW_MAJOR)
    result = call.output(out, 1)
    check_size("out does not fit op(a)", result, result.columns, matrix, length)
    if call.is_empty:
        return call

    order = shared_orders(matrix)[0]
    scale, keep, stored = call.scalar("alpha", alpha), call.scalar("beta", beta), Stored(matrix, order)
    if order is Order.ROW_MAJOR and operation == _CONJUGATE_TRANSPOSE:
        sizes = vector.rows, length, terms
        call.run("gemm", (_NONE, operation), sizes, scale, _as_row(vector), stored, keep, _as_row(result))
        return call
    options = [operation if order is Order.COLUMN_MAJOR else _toggled(operation)]
    call.run(
        "gemv", options, _stored_sizes(matrix, order), scale, stored, Stored(vector), keep, Stored(result)
    )
    _scale_empty_sums(result, terms, beta)
    return call


def update(x: Array, y: Array, out: Array, conj: bool, alpha: complex) -> Call:
    column, row = operand("x", x, 1), operand("y", y, 1)
    call = Call(column, row)
    conj = _flag("conj", conj) and call.is_complex
    if out is None:
        order = Order.COLUMN_MAJOR if conj else Order.ROW_MAJOR
        out = call.allocate((column.columns, row.columns), order, zero=True)
    result = call.output(out, 2)
    check_size("out needs a row for each element of x", result, result.rows, column, column.columns)
    check_size("out needs a column for each element of y", result, result.columns, row, row.columns)
    if call.is_empty:
        return call

    order = shared_orders(result)[0]
    scale, sizes, stored = call.scalar("alpha", alpha), _stored_sizes(result, order), Stored(result, order)
    if order is Order.ROW_MAJOR and conj:
        options, one = (_CONJUGATE_TRANSPOSE, _NONE), call.scalar("beta", 1)
        call.run("gemm", options, (*sizes, row.rows), scale, _as_row(row), _as_row(column), one, stored)
        return call
    routine = "gerc" if conj else "geru" if call.is_complex else "ger"
    vectors = (column, row) if order is Order.COLUMN_MAJOR else (row, column)
    call.run(routine, (), sizes, scale, *map(Stored, vectors), stored)
    return call
