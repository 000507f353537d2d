"""Steps that copy: for routines that work in place, and for orders that the C API does not take."""

from __future__ import annotations

from ._call import Call, Stored
from ._matrices import Order
from ._operands import Operand, Size, shared_orders
from ._options import NONE, TRANSPOSE, fill_of


def stored_sizes(matrix: Operand, order: Order) -> tuple[Size, Size]:
    return (matrix.rows, matrix.columns) if order is Order.COLUMN_MAJOR else (matrix.columns, matrix.rows)


def nearest_order(matrix: Operand, order: Order) -> Order:
    return order if order in matrix.orders else shared_orders(matrix)[0]


def copy(call: Call, source: Operand, target: Operand) -> None:
    if source.slot == target.slot:
        return
    order = nearest_order(target, shared_orders(source)[0])
    read, written = Stored(source, nearest_order(source, order)), Stored(target, order)
    options = NONE if read.order is order else TRANSPOSE, NONE
    one, zero = call.constant(1), call.constant(0)
    call.run("geam", options, stored_sizes(target, order), one, read, zero, written, written)


def room_in_order(call: Call, matrix: Operand, order: Order) -> Operand:
    """The matrix itself if it has that order, or else a temporary of its shape."""
    return (
        matrix
        if order in matrix.orders
        else call.allocate((matrix.rows, matrix.columns), order, matrix.batch)
    )


def in_order(call: Call, matrix: Operand, order: Order) -> Operand:
    """The matrix itself if it has that order, or else a copy."""
    result = room_in_order(call, matrix, order)
    copy(call, matrix, result)
    return result


def copy_triangle(call: Call, source: Operand, target: Operand, upper: bool) -> None:
    """Leaves the other triangle of `out` alone. In a new array it is zero, if a new list began as zeros."""
    order = shared_orders(source, target)[0]
    fill, read, written = fill_of(upper, order), source.slot, target.slot
    if read == written:
        return
    if call.is_variable:
        call.run("lacpy", [fill], stored_sizes(target, order), Stored(source, order), Stored(target, order))
    else:
        framework, clear = call.like.framework, not call.has_out
        call.in_python(lambda arrays, _: framework.copy_triangle(arrays[read], arrays[written], upper, clear))
