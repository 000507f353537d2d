"""Checks each BLAS routine's arrays, and translates it into calls of the C API."""

from __future__ import annotations

from collections.abc import Sequence

from ._call import Argument, Call, Stored
from ._copies import copy_triangle, in_order, nearest_order, stored_sizes
from ._errors import LayoutError
from ._frameworks import Array
from ._layouts import Sizes
from ._matrices import Order
from ._operands import Operand, Size, check_size, check_square, shared_orders
from ._options import (
    CONJUGATE_TRANSPOSE,
    FULL,
    NONE,
    TRANSPOSE,
    Side,
    Trans,
    diagonal_of,
    fill_of,
    flag,
    is_left,
    operation_of,
    side_of,
    toggled,
)


def output_like(
    call: Call, like: Operand, order: Order, may_be_it: bool = True, zero: bool = False
) -> Operand:
    result = call.output(like.dimensions, order, like if may_be_it else None, zero)
    for size, expected in zip(result.dimensions, like.dimensions):
        check_size(f"out must have the sizes of {like.name}", result, size, like, expected)
    return result


def square_beside(call: Call, name: str, side: Side) -> tuple[Operand, Operand]:
    """The inputs of a routine in which a square matrix stands on one side of b."""
    left, square, given = is_left(side), call.input(name, 2), call.input("b")
    check_square(square)
    met = given.dimensions[0 if left else -1]
    check_size(f"{name} does not fit on the {side} of b", square, square.rows, given, met)
    return square, given


def as_matrices(left: bool, *operands: Operand) -> list[Operand]:
    """A vector with a matrix on its left is a column."""
    return [each.transposed() if each.rank == 1 and left else each for each in operands]


def apply_triangle(
    call: Call,
    routine: str,
    operands: Sequence[Operand],
    left: bool,
    upper: bool,
    operation: int,
    unit: bool,
    alpha: Argument,
) -> None:
    triangle, given, result = operands
    orders = shared_orders(given, result)
    order = next((each for each in orders if each in triangle.orders), orders[0])
    a_order = nearest_order(triangle, order)
    if a_order is not order:
        if operation == CONJUGATE_TRANSPOSE:  # that would be conjugation alone, which BLAS lacks
            raise LayoutError("with trans='C', complex a and b must be both row-major or both column-major")
        operation = toggled(operation)
    options = side_of(left, order), fill_of(upper, a_order), operation, diagonal_of(unit)
    matrices = Stored(triangle, a_order), Stored(given, order), Stored(result, order)
    call.run(routine, options, stored_sizes(given, order), alpha, *matrices)


def _triangular(call: Call, routine: str, upper: bool, side: Side, trans: Trans, unit: bool) -> None:
    triangle, given = square_beside(call, "a", side)
    left, operation = is_left(side), operation_of("trans", trans, call.is_complex)
    result = output_like(call, given, shared_orders(given)[0])
    operands = as_matrices(left, triangle, given, result)
    apply_triangle(call, routine, operands, left, upper, operation, unit, call.scalar("alpha"))


def trsm(call: Call, upper: bool, side: Side, trans: Trans, unit: bool) -> None:
    _triangular(call, "trsm_outofplace", upper, side, trans, unit)


def trmm(call: Call, upper: bool, side: Side, trans: Trans, unit: bool) -> None:
    _triangular(call, "trmm", upper, side, trans, unit)


def trtri(call: Call, upper: bool, unit: bool) -> None:
    triangle = call.input("a", 2)
    check_square(triangle)
    result = output_like(call, triangle, shared_orders(triangle)[0], zero=True)
    order = shared_orders(triangle, result)[0]
    options, n = (fill_of(upper, order), diagonal_of(unit)), triangle.rows
    if not call.is_variable:
        call.run("trtri", options, [n], Stored(triangle, order), Stored(result, order))
    elif unit and result.slot == triangle.slot:  # the diagonal is to stay as it is
        call.run("trtri_inplace", options, [n], Stored(result, order), call.info(result.batch))
    else:  # trtri has no variable sizes, and trtri_inplace would hand back a singular triangle as it was
        inverse, one = call.allocate((n, n), order, result.batch), call.constant(1)
        call.run("laset", [FULL], (n, n), call.constant(0), one, Stored(inverse, order))
        apply_triangle(call, "trsm_outofplace", (triangle, inverse, inverse), True, upper, NONE, unit, one)
        copy_triangle(call, inverse, result, upper)


def _as_row(vector: Operand) -> Stored:
    """The vector as a matrix for gemm, which conjugates where gemv and ger cannot."""
    if Order.COLUMN_MAJOR not in vector.orders:
        raise LayoutError(f"{vector.name} has a negative stride, so conjugation needs a column-major matrix")
    return Stored(vector)


def _scale_empty_sums(call: Call, result: Operand, terms: Size) -> None:
    """BLAS leaves y alone where the sum has no terms; array libraries give beta * y."""
    problems = [i for i, count in enumerate(terms.values) if count == 0] if isinstance(terms, Sizes) else None
    slot = result.slot

    def scale(arrays: list[Array], scalars: Sequence[complex]) -> None:
        for y in [arrays[slot][i] for i in problems] if problems else [arrays[slot]]:
            y[...] = scalars[1] * y if scalars[1] else 0

    if call.has_out and (problems or terms == 0):
        call.in_python(scale)


def gemv(call: Call, trans: Trans) -> None:
    matrix, vector = call.input("a", 2), call.input("x", 1)
    operation = operation_of("trans", trans, call.is_complex)
    length, terms = matrix.dimensions if operation == NONE else matrix.dimensions[::-1]
    check_size("x does not fit op(a)", vector, vector.columns, matrix, terms)
    has_empty_sums = 0 in terms.values if isinstance(terms, Sizes) else terms == 0
    result = call.output([length], Order.ROW_MAJOR, zero=has_empty_sums)
    check_size("out does not fit op(a)", result, result.columns, matrix, length)

    order = shared_orders(matrix)[0]
    alpha, beta, stored = call.scalar("alpha"), call.scalar("beta"), Stored(matrix, order)
    if order is Order.ROW_MAJOR and operation == CONJUGATE_TRANSPOSE:
        sizes = vector.rows, length, terms
        call.run("gemm", (NONE, operation), sizes, alpha, _as_row(vector), stored, beta, _as_row(result))
        return
    options = [operation if order is Order.COLUMN_MAJOR else toggled(operation)]
    call.run(
        "gemv", options, stored_sizes(matrix, order), alpha, stored, Stored(vector), beta, Stored(result)
    )
    _scale_empty_sums(call, result, terms)


def ger(call: Call, conj: bool) -> None:
    column, row = call.input("x", 1), call.input("y", 1)
    conj = flag("conj", conj) and call.is_complex
    new_order = Order.COLUMN_MAJOR if conj else Order.ROW_MAJOR
    result = call.output((column.columns, row.columns), new_order, zero=True)
    check_size("out needs a row for each element of x", result, result.rows, column, column.columns)
    check_size("out needs a column for each element of y", result, result.columns, row, row.columns)

    order = shared_orders(result)[0]
    alpha, sizes, stored = call.scalar("alpha"), stored_sizes(result, order), Stored(result, order)
    if order is Order.ROW_MAJOR and conj:
        options, one = (CONJUGATE_TRANSPOSE, NONE), call.constant(1)
        call.run("gemm", options, (*sizes, row.rows), alpha, _as_row(row), _as_row(column), one, stored)
        return
    routine = "gerc" if conj else "geru" if call.is_complex else "ger"
    vectors = (column, row) if order is Order.COLUMN_MAJOR else (row, column)
    call.run(routine, (), sizes, alpha, *map(Stored, vectors), stored)


def _operated(matrix: Operand, operation: int) -> tuple[Size, Size]:
    return (matrix.rows, matrix.columns) if operation == NONE else (matrix.columns, matrix.rows)


def _factor(call: Call, matrix: Operand, operation: int, order: Order) -> tuple[int, Stored]:
    """How to pass op(matrix) for a result in that order. BLAS has no conjugation without a transpose."""
    if order in matrix.orders or operation == CONJUGATE_TRANSPOSE:
        return operation, Stored(in_order(call, matrix, order), order)
    return toggled(operation), Stored(matrix, shared_orders(matrix)[0])


def gemm(call: Call, trans_a: Trans, trans_b: Trans) -> None:
    a, b = call.input("a", 2), call.input("b", 2)
    op_a, op_b = (
        operation_of("trans_a", trans_a, call.is_complex),
        operation_of("trans_b", trans_b, call.is_complex),
    )
    (m, k), (inner, n) = _operated(a, op_a), _operated(b, op_b)
    check_size("op(a) needs a column for each row of op(b)", a, k, b, inner)
    order = Order.ROW_MAJOR
    if CONJUGATE_TRANSPOSE in (op_a, op_b):
        order = nearest_order(a if op_a == CONJUGATE_TRANSPOSE else b, order)
    result = call.output((m, n), order)
    check_size("out needs the rows of op(a)", result, result.rows, a, m)
    check_size("out needs the columns of op(b)", result, result.columns, b, n)

    order = nearest_order(result, order)
    factors = [_factor(call, a, op_a, order), _factor(call, b, op_b, order)]
    options, stored = zip(*(factors if order is Order.COLUMN_MAJOR else factors[::-1]))
    sizes = *stored_sizes(result, order), k
    call.run(
        "gemm", options, sizes, call.scalar("alpha"), *stored, call.scalar("beta"), Stored(result, order)
    )


def _symmetric_product(call: Call, conjugates: bool, upper: bool, side: Side) -> None:
    square, given = square_beside(call, "a", side)
    left, is_hermitian = is_left(side), conjugates and call.is_complex
    result = output_like(call, given, shared_orders(given)[0], may_be_it=False)
    given, result = as_matrices(left, given, result)
    order = nearest_order(result, nearest_order(given, shared_orders(square)[0]))
    if is_hermitian:  # in the other order it would be its conjugate
        square = in_order(call, square, order)
    a = Stored(square, nearest_order(square, order))
    b, c = Stored(in_order(call, given, order), order), Stored(result, order)
    options, sizes = (side_of(left, order), fill_of(upper, a.order)), stored_sizes(result, order)
    call.run(
        "hemm" if is_hermitian else "symm", options, sizes, call.scalar("alpha"), a, b, call.scalar("beta"), c
    )


def symm(call: Call, upper: bool, side: Side) -> None:
    _symmetric_product(call, False, upper, side)


def hemm(call: Call, upper: bool, side: Side) -> None:
    _symmetric_product(call, True, upper, side)


def _rank_k_update(call: Call, conjugates: bool, upper: bool, trans: Trans) -> None:
    factor = call.input("a", 2)
    operation, is_hermitian = operation_of("trans", trans, call.is_complex), conjugates and call.is_complex
    routine, transpose = ("herk", CONJUGATE_TRANSPOSE) if is_hermitian else ("syrk", TRANSPOSE)
    if operation not in (NONE, transpose):
        raise ValueError(f"trans is {trans!r}, but complex {routine} takes 'N' or {'TC'[is_hermitian]!r}")
    n, k = _operated(factor, operation)
    order = nearest_order(factor, Order.ROW_MAJOR)
    result = call.output((n, n), order, zero=True)
    check_square(result)
    check_size("out needs the rows of op(a)", result, result.rows, factor, n)

    order = nearest_order(result, order)
    if is_hermitian:  # in the other order the result would be its conjugate
        factor = in_order(call, factor, order)
    a = Stored(factor, nearest_order(factor, order))
    options = (
        fill_of(upper, order),
        NONE if (operation == NONE) == (a.order is Order.COLUMN_MAJOR) else transpose,
    )
    alpha, beta = call.scalar("alpha", is_hermitian), call.scalar("beta", is_hermitian)
    call.run(routine, options, (n, k), alpha, a, beta, Stored(result, order))


def syrk(call: Call, upper: bool, trans: Trans) -> None:
    _rank_k_update(call, False, upper, trans)


def herk(call: Call, upper: bool, trans: Trans) -> None:
    _rank_k_update(call, True, upper, trans)
