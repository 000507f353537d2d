"""An array's last dimensions in the terms of the C API: sizes and leading dimensions."""

from __future__ import annotations

import enum
from typing import NamedTuple

from ._dlpack import View
from ._errors import LayoutError, ShapeError


class Order(enum.IntEnum):
    COLUMN_MAJOR = 0
    ROW_MAJOR = 1


class Matrix(NamedTuple):
    """A vector is one row, whose leading dimension is its increment."""

    address: int
    rows: int
    columns: int
    column_major_ld: int  # in either order, 0 if there is none
    row_major_ld: int


def leading_dimension(inner: int, outer: int, inner_stride: int, outer_stride: int) -> int:
    if inner > 1 and inner_stride != 1:
        return 0
    if outer == 1:
        return inner
    return outer_stride if outer_stride >= inner else 0


def locate(name: str, source: View, rank: int) -> Matrix:
    if len(source.shape) < rank:
        kind = "vector" if rank == 1 else "matrix"
        raise ShapeError(f"{name} has shape {tuple(source.shape)}, but must be a {kind}")
    rows, columns = source.shape[-2] if rank == 2 else 1, source.shape[-1]
    address, step = source.address, source.strides[-1] if columns > 1 else 1
    if 0 in source.shape:
        leading = max(rows, 1), max(columns, 1)
    elif rank == 1:
        address += min(step, 0) * (columns - 1) * source.element.size  # BLAS takes the lowest address
        leading = step, columns if step == 1 else 0
    else:
        down = source.strides[-2]
        leading = leading_dimension(rows, columns, down, step), leading_dimension(columns, rows, step, down)
    if leading == (0, 0):
        raise LayoutError(
            f"{name} has shape {tuple(source.shape)} and strides {tuple(source.strides)}: a matrix must be "
            "row- or column-major, and a vector's stride must not be 0. Pass a contiguous copy"
        )
    return Matrix(address, rows, columns, *leading)


def orders_of(column_major_ld: int, row_major_ld: int) -> tuple[Order, ...]:
    return (Order.COLUMN_MAJOR,) * (column_major_ld > 0) + (Order.ROW_MAJOR,) * (row_major_ld > 0)
