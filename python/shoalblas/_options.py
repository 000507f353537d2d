"""A routine's keywords as the C API's enums. The C API sees a row-major matrix as its transpose."""

from __future__ import annotations

from typing import Literal

from ._matrices import Order

Side = Literal["left", "right"]
Trans = Literal["N", "T", "C"]

NONE, TRANSPOSE, CONJUGATE_TRANSPOSE = 111, 112, 113
_UPPER, _LOWER, FULL = 121, 122, 123
_NON_UNIT, _UNIT = 131, 132
_LEFT, _RIGHT = 141, 142


def operation_of(name: str, trans: Trans, is_complex: bool) -> int:
    if trans not in ("N", "T", "C"):
        raise ValueError(f"{name} is {trans!r}, not 'N', 'T' or 'C'")
    if trans == "C" and is_complex:
        return CONJUGATE_TRANSPOSE
    return NONE if trans == "N" else TRANSPOSE


def toggled(operation: int) -> int:
    return TRANSPOSE if operation == NONE else NONE


def flag(name: str, value: bool) -> bool:
    """Refuses BLAS's letters, of which "L" and "N" would count as true."""
    if value not in (True, False):
        raise TypeError(f"{name} is {value!r}, not True or False")
    return bool(value)


def is_left(side: Side) -> bool:
    if side not in ("left", "right"):
        raise ValueError(f"side is {side!r}, not 'left' or 'right'")
    return side == "left"


def side_of(left: bool, order: Order) -> int:
    return _LEFT if left == (order is Order.COLUMN_MAJOR) else _RIGHT


def fill_of(upper: bool, order: Order) -> int:
    return _UPPER if flag("upper", upper) == (order is Order.COLUMN_MAJOR) else _LOWER


def diagonal_of(unit: bool) -> int:
    return _UNIT if flag("unit", unit) else _NON_UNIT
