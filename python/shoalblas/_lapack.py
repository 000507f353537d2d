"""Checks each LAPACK routine's arrays, and translates it into calls of the C API. Those work in place, so the
input is first copied to the output. LU swaps rows, and so needs column-major matrices."""

from __future__ import annotations

import array
from collections.abc import Sequence

from ._blas import apply_triangle, as_matrices, output_like, square_beside
from ._call import Call, Pivots, Stored
from ._copies import copy, copy_triangle, in_order, nearest_order, room_in_order
from ._elements import PIVOT
from ._errors import LayoutError, LinAlgError
from ._frameworks import Array
from ._layouts import Sizes
from ._matrices import Order
from ._operands import Operand, Size, check_size, check_square, shared_orders
from ._options import CONJUGATE_TRANSPOSE, NONE, TRANSPOSE, Trans, fill_of, flag, operation_of
from ._program import Address

_NOT_DEFINITE = "is not positive definite: its leading minor of order {} is not positive"
_SINGULAR = "is singular: pivot {} is zero"


def _subscript(position: int, shape: Sequence[int]) -> str:
    indices = []
    for extent in reversed(shape):
        position, index = divmod(position, extent)
        indices.append(index)
    return str(indices[::-1]) if indices else ""


def _raise_on_failure(call: Call, info: Address, name: str, failure: str) -> None:
    framework, device = call.like.framework, call.like.device

    def check(arrays: list[Array], _: Sequence[complex]) -> None:
        if framework.is_capturing(device):
            raise ValueError("check=True waits for the device, so it cannot be captured: pass check=False")
        codes = arrays[info.slot]
        if codes.any():
            position, code = next(each for each in enumerate(codes.reshape(-1).tolist()) if each[1])
            raise LinAlgError(f"{name}{_subscript(position, codes.shape)} {failure.format(code)}")

    call.in_python(check)


def potrf(call: Call, upper: bool, check: bool) -> None:
    matrix = call.input("a", 2)
    check_square(matrix)
    factor = output_like(call, matrix, nearest_order(matrix, Order.ROW_MAJOR), zero=call.is_variable)
    copy_triangle(call, matrix, factor, upper)
    order, info = shared_orders(factor)[0], call.info(factor.batch)
    call.run("potrf", [fill_of(upper, order)], [factor.rows], Stored(factor, order), info)
    call.results.append(info.slot)
    if flag("check", check):
        _raise_on_failure(call, info, "a", _NOT_DEFINITE)


def potrs(call: Call, upper: bool) -> None:
    """Two solves, since the first of them needs no copy of b, and either takes any order."""
    factor, given = square_beside(call, "factor", "left")
    given, result = as_matrices(True, given, output_like(call, given, shared_orders(given)[0]))
    order = nearest_order(result, nearest_order(given, shared_orders(factor)[0]))
    if order not in given.orders:
        copy(call, given, result)
        given = result
    if call.is_complex:  # in the other order it could not be conjugated
        factor = in_order(call, factor, order)
    adjoint, one = CONJUGATE_TRANSPOSE if call.is_complex else TRANSPOSE, call.constant(1)
    operations = (adjoint, NONE) if flag("upper", upper) else (NONE, adjoint)
    for operation, source in zip(operations, (given, result)):
        apply_triangle(call, "trsm_outofplace", (factor, source, result), True, upper, operation, False, one)


def _smaller(m: Size, n: Size) -> Size:
    """Only to allocate by: the device has no copy."""
    if isinstance(m, Sizes) and isinstance(n, Sizes):
        return Sizes(array.array("i", map(min, m.values, n.values)), 0)
    assert isinstance(m, int) and isinstance(n, int)
    return min(m, n)


def _factorize(call: Call, matrix: Operand, lu: Operand) -> tuple[Operand, Address]:
    """Returns the pivots and info."""
    copy(call, matrix, lu)
    pivots = call.allocate([_smaller(lu.rows, lu.columns)], Order.ROW_MAJOR, lu.batch, PIVOT)
    info = call.info(lu.batch)
    call.run("getrf", (), (lu.rows, lu.columns), Stored(lu), Pivots(pivots), info)
    return pivots, info


def getrf(call: Call, check: bool) -> None:
    matrix = call.input("a", 2)
    result = output_like(call, matrix, Order.COLUMN_MAJOR)
    lu = room_in_order(call, result, Order.COLUMN_MAJOR)
    pivots, info = _factorize(call, matrix, lu)
    copy(call, lu, result)
    call.results += pivots.slot, info.slot
    if flag("check", check):
        _raise_on_failure(call, info, "a", _SINGULAR)


def _pivots_of(call: Call, lu: Operand) -> Operand:
    pivots = call.input("pivots", 1, are_pivots=True)
    check_size("pivots needs an element for each row of lu", pivots, pivots.columns, lu, lu.rows)
    if Order.ROW_MAJOR not in pivots.orders:
        raise LayoutError("the pivots of a problem must be contiguous: pass a copy")
    return pivots


def _substitute(
    call: Call, lu: Operand, pivots: Operand, given: Operand, result: Operand, trans: Trans
) -> None:
    given, result = as_matrices(True, given, result)
    x = room_in_order(call, result, Order.COLUMN_MAJOR)
    copy(call, given, x)
    options = [operation_of("trans", trans, call.is_complex)]
    call.run("getrs", options, (x.rows, x.columns), Stored(lu), Pivots(pivots), Stored(x))
    copy(call, x, result)


def getrs(call: Call, trans: Trans) -> None:
    lu, given = square_beside(call, "lu", "left")
    pivots, result = _pivots_of(call, lu), output_like(call, given, Order.COLUMN_MAJOR)
    _substitute(call, in_order(call, lu, Order.COLUMN_MAJOR), pivots, given, result, trans)


def getri(call: Call, check: bool) -> None:
    lu = call.input("lu", 2)
    check_square(lu)
    pivots, result = _pivots_of(call, lu), output_like(call, lu, Order.COLUMN_MAJOR)
    inverse, info = room_in_order(call, result, Order.COLUMN_MAJOR), call.info(result.batch)
    copy(call, lu, inverse)
    call.run("getri", (), [lu.rows], Stored(inverse), Pivots(pivots), info)
    copy(call, inverse, result)
    call.results.append(info.slot)
    if flag("check", check):
        _raise_on_failure(call, info, "lu", _SINGULAR)


def solve(call: Call, check: bool) -> None:
    """Not gesv: a matrix that several problems share is factored once, and a singular one does not give b."""
    matrix, given = square_beside(call, "a", "left")
    result = output_like(call, given, Order.COLUMN_MAJOR)
    lu = call.allocate(matrix.dimensions, Order.COLUMN_MAJOR, matrix.batch)
    pivots, info = _factorize(call, matrix, lu)
    if flag("check", check):
        _raise_on_failure(call, info, "a", _SINGULAR)
    _substitute(call, lu, pivots, given, result, "N")
