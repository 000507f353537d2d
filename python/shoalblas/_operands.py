"""An array, or a list of arrays, as one matrix for each problem."""

from __future__ import annotations

import itertools
from typing import NamedTuple, Union

from ._batch import Table
from ._dlpack import View
from ._errors import LayoutError, ShapeError
from ._layouts import Layout, Like, Sizes
from ._matrices import Order, locate, orders_of

Size = Union[int, Sizes]
Axes = list[tuple[int, int]]  # the extent and stride of each batch dimension, the outermost first


class Operand(NamedTuple):
    """A vector is one row, whose leading dimension is its increment."""

    name: str
    slot: int  # its place among the call's arrays
    like: Like
    rank: int
    rows: Size
    columns: Size
    leading: tuple[Size, Size]  # in each Order
    orders: tuple[Order, ...]  # those that can describe it
    batch: list[int]
    offset: int = 0  # in bytes, from the array's address to the one that the C API takes
    table: Table | None = None  # of a list that the caller has passed

    @property
    def dimensions(self) -> tuple[Size, ...]:
        return (self.rows, self.columns)[-self.rank :]

    def transposed(self) -> Operand:
        return self._replace(
            rows=self.columns,
            columns=self.rows,
            leading=(self.leading[1], self.leading[0]),
            orders=tuple(Order(1 - order) for order in reversed(self.orders)),
        )

    def axes(self, batch: list[int]) -> Axes:
        """Once broadcast to that batch, with the dimensions merged that one stride runs through."""
        assert isinstance(self.like, View)
        strides = [0] * (len(batch) - len(self.batch))
        strides += [stride if extent > 1 else 0 for extent, stride in zip(self.batch, self.like.strides)]
        axes: Axes = []
        for extent, stride in (axis for axis in zip(batch, strides) if axis[0] > 1):
            joins = axes and axes[-1][1] == extent * stride
            axes.append((axes.pop()[0] * extent if joins else extent, stride))
        return axes

    def describe(self, problem: int) -> str:
        """For messages."""
        name, member = self.name, self.like
        if self.table:
            name, member = f"{name}[{problem}]", self.table.views[problem]
        if isinstance(member, Layout):
            return f"{name} is new"
        return f"{name} has shape {tuple(member.shape)} and strides {tuple(member.strides)}"


def uniform(name: str, slot: int, whole: View, rank: int | None) -> Operand:
    """With no rank given, a one-dimensional array is a vector and any other holds matrices."""
    rank = rank or (1 if len(whole.shape) < 2 else 2)
    address, rows, columns, *leading = locate(name, whole, rank)
    lds, batch = (leading[0], leading[1]), whole.shape[:-rank]
    return Operand(
        name, slot, whole, rank, rows, columns, lds, orders_of(*lds), batch, address - whole.address
    )


def variable(name: str, slot: int, layout: Layout, rank: int | None, table: Table | None = None) -> Operand:
    sizes = layout.rows, layout.columns, layout.leading
    found = Operand(name, slot, layout, rank or layout.rank, *sizes, layout.orders, [layout.count], 0, table)
    if layout.count and found.rank != layout.rank:
        raise ShapeError(f"{found.describe(0)}, but must be a {'vector' if rank == 1 else 'matrix'}")
    return found


def check_size(rule: str, one: Operand, size: Size, other: Operand, expected: Size) -> None:
    if size == expected:
        return
    problem = 0
    if isinstance(size, Sizes) and isinstance(expected, Sizes):
        problem = next(i for i, (x, y) in enumerate(zip(size.values, expected.values)) if x != y)
    culprits = dict.fromkeys((one.describe(problem), other.describe(problem)))
    raise ShapeError(f"{rule}: {'; '.join(culprits)}")


def check_square(matrix: Operand) -> None:
    check_size(f"{matrix.name} must be square", matrix, matrix.rows, matrix, matrix.columns)


def shared_orders(*operands: Operand) -> list[Order]:
    orders = [order for order in Order if all(order in each.orders for each in operands)]
    if orders:
        return orders
    culprits: dict[str, None] = {}
    for order, each in itertools.product(Order, operands):
        if order not in each.orders:
            ld = each.leading[order]
            culprits[each.describe(ld.values.index(min(ld.values)) if isinstance(ld, Sizes) else 0)] = None
    names = " and ".join(each.name for each in operands)
    raise LayoutError(f"{names} must be all row-major or all column-major: {'; '.join(culprits)}")


def broadcast(batch: list[int], new: Operand) -> list[int]:
    pairs = list(itertools.zip_longest(reversed(batch), reversed(new.batch), fillvalue=1))
    if any(x != y and x != 1 and y != 1 for x, y in pairs):
        raise ShapeError(f"{new.describe(0)}, which does not broadcast with the batch {tuple(batch)}")
    return [y if x == 1 else x for x, y in reversed(pairs)]
