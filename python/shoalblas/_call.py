"""The operands of one call: checked against each other, and passed in the layout that suits them."""

from __future__ import annotations

import array
import collections
import ctypes
import itertools
import math
import numbers
from collections.abc import Sequence
from typing import NamedTuple, Union

from ._dlpack import View, check_alike, upload
from ._errors import LayoutError, ShapeError
from ._frameworks import Array
from ._library import backend, queue
from ._operands import Operand, Order, Size, Sizes, operand, plan_for
from ._output import batch_axes, check_apart, check_writable
from ._plans import Plan


class Stored(NamedTuple):
    """An operand as an argument. For a vector, the column-major order gives its increment."""

    operand: Operand
    order: Order = Order.COLUMN_MAJOR


Argument = Union[Stored, "ctypes.Array[ctypes.c_float]", "ctypes.Array[ctypes.c_double]"]


def check_size(rule: str, one: Operand, size: Size, other: Operand, expected: Size) -> None:
    if size == expected:
        return
    problem = 0
    if isinstance(size, Sizes) and isinstance(expected, Sizes):
        problem = next(i for i, (x, y) in enumerate(zip(size.values, expected.values)) if x != y)
    culprits = dict.fromkeys((one.describe(problem), other.describe(problem)))
    raise ShapeError(f"{rule}: {'; '.join(culprits)}")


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


def _broadcast(batch: list[int], new: Operand) -> list[int]:
    if new.batch == batch:
        return batch
    pairs = list(itertools.zip_longest(reversed(batch), reversed(new.batch), fillvalue=1))
    if any(x != y and x != 1 and y != 1 for x, y in pairs):
        raise ShapeError(f"{new.describe(0)}, which does not broadcast with the batch {tuple(batch)}")
    return [y if x == 1 else x for x, y in reversed(pairs)]


def _is_one_stride(axes: list[tuple[int, int]]) -> bool:
    return all(outer[1] == inner[0] * inner[1] for outer, inner in zip(axes, axes[1:]))


def _addresses(each: Operand, axes: list[tuple[int, int]]) -> list[int]:
    addresses, size = [each.address], each.views[0].element.size
    for extent, stride in axes:
        addresses = [address + i * stride * size for address in addresses for i in range(extent)]
    return addresses


def _size_argument(size: Size) -> object:
    return ctypes.c_void_p(size.address) if isinstance(size, Sizes) else ctypes.c_int64(size)


class Allocation(NamedTuple):
    shape: tuple[int, ...]  # as it is stored
    flipped: bool
    zero: bool

    def make(self, like: View) -> Array:
        result = like.framework.allocate(like.source, self.shape, self.zero)
        return result.swapaxes(-1, -2) if self.flipped else result


class Invocation(NamedTuple):
    function: str
    arguments: list[object]
    slots: dict[str, int]  # where each operand's address is among them

    def queue(self, like: View, plan: Plan | None = None) -> None:
        stream = 0 if backend() == "cpu" else like.framework.stream(like.device)
        queue(self.function, self.arguments, like.device, stream, plan and plan.pointer)


class Call:
    def __init__(self, *inputs: Operand) -> None:
        self.out: Array = None
        self.allocation: Allocation | None = None
        self.repeatable: Invocation | None = None  # if all that it needs of its arrays is their addresses
        self._has_allocated = False
        self._inputs = inputs
        self._first = inputs[0]
        self._batch = self._first.batch
        for each in inputs[1:]:
            self._admit(each)

    def _admit(self, new: Operand) -> None:
        first = self._first
        if (new.table is None) != (first.table is None):
            raise TypeError(f"{first.name} and {new.name} must be both arrays or both lists of arrays")
        if new.table and new.batch != first.batch:
            raise ShapeError(f"{new.name} has {new.batch[0]} arrays, but {first.name} has {first.batch[0]}")
        if new.views:
            check_alike(new.name, new.views[0], first.name, first.views[0])
        self._batch = _broadcast(self._batch, new)

    @property
    def is_empty(self) -> bool:
        return 0 in self._batch

    @property
    def is_complex(self) -> bool:
        return not self.is_empty and self._first.views[0].element.is_complex

    def allocate(self, dimensions: Sequence[Size], order: Order, zero: bool = False) -> Array:
        """A new array, or list of arrays, for the result."""
        self._has_allocated = True
        flipped = order is Order.COLUMN_MAJOR and len(dimensions) == 2
        step, views = -1 if flipped else 1, self._first.views
        if self._first.table:
            shapes = zip(*(x.values for x in dimensions[::step] if isinstance(x, Sizes)))
            return [Allocation(shape, flipped, zero).make(views[0]) for shape in shapes]
        shape = (*self._batch, *(x for x in dimensions[::step] if isinstance(x, int)))
        self.allocation = Allocation(shape, flipped, zero)
        return self.allocation.make(views[0])

    def output(self, out: Array, rank: int, may_be: Operand | None = None) -> Operand:
        """Admits the output, which must not overlap an input unless it is the array `may_be`."""
        self.out, result = out, operand("out", out, rank)
        self._admit(result)
        if result.batch != self._batch:
            raise ShapeError(f"{result.describe(0)}, but the batch is {tuple(self._batch)}")
        if self.is_empty or self._has_allocated:
            return result
        check_writable(result)
        for each in self._inputs:
            check_apart(result, each, each is may_be)
        return result

    def scalar(self, name: str, value: complex) -> Argument:
        element = self._first.views[0].element
        if not isinstance(value, numbers.Complex if element.is_complex else numbers.Real):
            raise TypeError(f"{name} is {value!r}, which is no {element.name} scalar")
        pair: Argument = (element.real * 2)(value.real, value.imag)
        return pair

    def run(self, routine: str, options: Sequence[int], sizes: Sequence[Size], *rest: Argument) -> None:
        """Every routine's arguments are its options, its sizes, then scalars and operands."""
        head = [*options, *map(_size_argument, sizes)]
        count = math.prod(self._batch)
        operands = [each.operand for each in rest if isinstance(each, Stored)]
        if self._first.table:
            places = [(each.address,) for each in operands]
            self._queue(f"{routine}_vbatched", head, rest, places, ctypes.c_int32(count))
            return
        axes = [batch_axes(each, self._batch) for each in operands]
        if not all(map(_is_one_stride, axes)):
            self._run_at(routine, head, rest, list(map(_addresses, operands, axes)))
            return
        strided = [(each.address, axis[-1][1] if axis else 0) for each, axis in zip(operands, axes)]
        made = self._queue(f"{routine}_strided_batched_64", head, rest, strided, ctypes.c_int64(count))
        if all(each.address == each.views[0].address and 0 not in each.views[0].shape for each in operands):
            self.repeatable = made

    def run_by_size(self, routine: str, options: Sequence[int], size: Sizes, *stored: Stored) -> None:
        """For a routine with no variable-size form: one call for each set of equal problems."""
        lds = [ld.values for each, order in stored if isinstance(ld := each.leading[order], Sizes)]
        groups = collections.defaultdict(list)
        for problem, key in enumerate(zip(size.values, *lds)):
            groups[key].append(problem)
        for (n, *group_lds), problems in groups.items():
            rest = [Stored(each._replace(leading=(ld, ld))) for (each, _), ld in zip(stored, group_lds)]
            addresses = [[each.table.addresses[i] for i in problems] for each, _ in stored if each.table]
            self._run_at(routine, [*options, ctypes.c_int64(n)], rest, addresses)

    def _run_at(
        self, routine: str, head: list[object], rest: Sequence[Argument], addresses: Sequence[Sequence[int]]
    ) -> None:
        """Runs equal problems, given each operand's list of addresses."""
        count = len(addresses[0])
        _storage, table = upload(self._first.views[0], array.array("q", itertools.chain(*addresses)))
        places = [(table + 8 * count * i,) for i in range(len(addresses))]
        self._queue(f"{routine}_batched_64", head, rest, places, ctypes.c_int64(count))

    def _queue(
        self,
        routine: str,
        head: list[object],
        rest: Sequence[Argument],
        places: Sequence[tuple[int, ...]],
        count: object,
    ) -> Invocation:
        """Each operand has a place: its address, and in the strided layout its stride."""
        arguments, remaining, slots = list(head), iter(places), {}
        for each in rest:
            if isinstance(each, Stored):
                address, *stride = next(remaining)
                slots[each.operand.name] = len(arguments)
                arguments += ctypes.c_void_p(address), _size_argument(each.operand.leading[each.order])
                arguments += map(ctypes.c_int64, stride)
            else:
                arguments.append(each)
        like = self._first.views[0]
        invocation = Invocation(f"shoal_{like.element.letter}{routine}", [*arguments, count], slots)
        invocation.queue(like, plan_for([each.operand for each in rest if isinstance(each, Stored)]))
        return invocation
