"""Builds a call's program: checks the operands against each other, and passes them in the layout that suits
them. Nothing is allocated or queued here, so a call that is refused has no effect."""

from __future__ import annotations

import math
import numbers
import struct
from collections.abc import Callable, Sequence
from ctypes import c_int32, c_int64, c_size_t, c_void_p
from typing import NamedTuple, Union

from ._batch import Table
from ._dlpack import View
from ._elements import INFO, NUMBERS, PIVOT, POINTER, Element
from ._errors import LayoutError, ShapeError
from ._frameworks import Allocation, Array
from ._layouts import Layout, Like, Packing, Sizes, check_alike, check_same_place, pack
from ._library import Handle, backend
from ._matrices import Order
from ._operands import Operand, Size, broadcast, uniform, variable
from ._output import check_apart, check_writable, is_in_place
from ._pointers import fill_pointers
from ._program import Address, Program, Scalar, Step, invocation


class Stored(NamedTuple):
    """An operand as an argument. For a vector, the column-major order gives its increment."""

    operand: Operand
    order: Order = Order.COLUMN_MAJOR


class Pivots(NamedTuple):
    operand: Operand


Argument = Union[Stored, Pivots, Address, Scalar, bytes]


def _int32(value: int) -> c_int32:
    if value >= 2**31:
        raise LayoutError(f"a size, a stride or the count is {value}, and this routine takes only 32 bits")
    return c_int32(value)


class Call:
    def __init__(self, given: dict[str, View] | dict[str, Table], scalars: Sequence[complex]) -> None:
        self._given, self._scalars = given, scalars
        self._inputs: list[Operand] = []
        self._batch: list[int] = []
        self._allocations: list[Allocation] = []
        self._steps: list[Step] = []
        self.packings: dict[int, Packing] = {}  # of the allocations that are lists, by slot
        self.results: list[int] = []  # their slots
        self.may_be_out: int | None = None  # that input's slot

    @property
    def like(self) -> Like:
        return self._inputs[0].like

    @property
    def is_variable(self) -> bool:
        return isinstance(self.like, Layout)

    @property
    def is_complex(self) -> bool:
        return self.like.element.is_complex

    @property
    def has_out(self) -> bool:
        return "out" in self._given

    def program(self) -> Program:
        return Program(self.like, self._allocations, self._steps)

    def _admit(self, name: str, rank: int | None, are_pivots: bool = False) -> Operand:
        source, slot = self._given[name], list(self._given).index(name)
        if isinstance(source, Table):
            new = variable(name, slot, source.layout, rank, source)
        else:
            new = uniform(name, slot, source, rank)
        first = self._inputs[0] if self._inputs else new
        if new.table and new.batch != first.batch:
            raise ShapeError(f"{name} has {new.batch[0]} arrays, but {first.name} has {first.batch[0]}")
        is_empty_list = new.table and new.batch == [0]
        if new.like.element not in ([PIVOT] if are_pivots else NUMBERS) and not is_empty_list:
            wanted = PIVOT.name if are_pivots else "float32, float64, complex64 or complex128"
            raise TypeError(f"{name} has dtype {new.like.element.name}, not {wanted}")
        (check_same_place if are_pivots else check_alike)(name, new.like, first.name, first.like)
        self._batch = broadcast(self._batch, new)
        return new

    def input(self, name: str, rank: int | None = None, are_pivots: bool = False) -> Operand:
        self._inputs.append(self._admit(name, rank, are_pivots))
        return self._inputs[-1]

    def output(
        self, dimensions: Sequence[Size], order: Order, may_be: Operand | None = None, zero: bool = False
    ) -> Operand:
        """`out`, or else a new array. It takes the slot of `may_be` if it is that very array."""
        if not self.has_out:
            return self.returned(self.allocate(dimensions, order, self._batch, zero=zero))
        out = self.returned(self._admit("out", len(dimensions)))
        if out.batch != self._batch:
            raise ShapeError(f"{out.describe(0)}, but the batch is {tuple(self._batch)}")
        self.may_be_out = may_be.slot if may_be else None
        shared = may_be if may_be and is_in_place(out, may_be) else None
        if isinstance(out.like, View):  # lists that share a program may overlap or not
            check_writable(out, out.like)
            for each in self._inputs:
                if each is not shared and isinstance(each.like, View):
                    check_apart(out.like, each.name, each.like)
        return out._replace(slot=shared.slot) if shared else out

    def returned(self, operand: Operand) -> Operand:
        self.results.append(operand.slot)
        return operand

    def _reserve(self, allocation: Allocation) -> int:
        self._allocations.append(allocation)
        return len(self._given) + len(self._allocations) - 1

    def allocate(
        self,
        dimensions: Sequence[Size],
        order: Order,
        batch: list[int],
        element: Element | None = None,
        zero: bool = False,
    ) -> Operand:
        like, rank = self.like, len(dimensions)
        element, flipped = element or like.element, order is Order.COLUMN_MAJOR and rank == 2
        if isinstance(like, View):
            new = Allocation(element, (*batch, *(x for x in dimensions if isinstance(x, int))), flipped, zero)
            whole = View(None, like.framework, like.device, element, 0, [*new.shape], new.strides)
            return uniform("out", self._reserve(new), whole, rank)
        if not like.count:
            return variable("out", 0, like, rank)
        packing = pack(like, element, [x for x in dimensions if isinstance(x, Sizes)], flipped)
        slot = self._reserve(Allocation(element, (packing.starts[-1],), zero=zero))
        self.packings[slot] = packing
        offsets, here = c_void_p(like.framework.address(packing.offsets)), Address(slot)
        self._invoke("shoal_shift_pointer_array", here, offsets, c_size_t(1), here, c_int64(like.count))
        return variable("out", slot, packing.layout, rank)

    def info(self, batch: list[int]) -> Address:
        return Address(self._reserve(Allocation(INFO, tuple(batch))))

    def _pack(self) -> Callable[[float, float], bytes]:
        return struct.Struct("ff" if self.like.element.letter in "sc" else "dd").pack

    def constant(self, value: float) -> bytes:
        return self._pack()(value, 0)

    def scalar(self, name: str, is_real: bool = False) -> Scalar:
        position = ("alpha", "beta").index(name)
        value = self._scalars[position]
        if not isinstance(value, numbers.Complex if self.is_complex and not is_real else numbers.Real):
            raise TypeError(
                f"{name} is {value!r}, which is no {'real' if is_real else self.like.element.name} scalar"
            )
        return Scalar(position, self._pack())

    def in_python(self, work: Callable[[list[Array], Sequence[complex]], None]) -> None:
        """Adds a step for the array library, which gets the arrays by slot and the scalars."""
        framework = self.like.framework

        def step(handle: Handle, arrays: list[Array], _: list[int], scalars: Sequence[complex]) -> None:
            with framework.on(handle.device):
                work(arrays, scalars)

        self._steps.append(step)

    def _invoke(self, name: str, *arguments: object) -> None:
        self._steps.append(invocation(name, *arguments))
        if backend() == "cpu":  # a host array has no stream to wait on
            self._steps.append(invocation("shoal_synchronize"))

    def run(self, routine: str, options: Sequence[int], sizes: Sequence[Size], *rest: Argument) -> None:
        """Every routine's arguments are its options, its sizes, then scalars and operands. The last matrix or
        vector is the output, and has the whole batch."""
        stored = [each.operand for each in rest if isinstance(each, Stored)]
        batch = stored[-1].batch
        if not (count := math.prod(batch)):
            return
        # The _64 forms would also widen pivots and info.
        is_64 = not self.is_variable and not any(isinstance(each, (Pivots, Address)) for each in rest)
        integer = c_int64 if is_64 else _int32

        def size(value: Size) -> object:
            return c_void_p(value.address) if isinstance(value, Sizes) else integer(value)

        places: dict[int, list[object]]
        if self.is_variable:
            form, places = "vbatched", {each.slot: [Address(each.slot)] for each in stored}
        elif all(len(each.axes(batch)) <= 1 for each in stored):
            form, places = "strided_batched", {each.slot: self._strided(each, batch) for each in stored}
        else:
            form, places = "batched", self._pointer_arrays(stored, batch)
        arguments = [*options, *map(size, sizes)]
        for each in rest:
            if isinstance(each, Stored):
                address, *stride = places[each.operand.slot]
                arguments += address, size(each.operand.leading[each.order]), *stride
            elif isinstance(each, Pivots):
                arguments += self._pivots(each.operand, batch)
            else:
                arguments.append(each)
        name = f"shoal_{self.like.element.letter}{routine}_{form}{'_64' * is_64}"
        self._invoke(name, *arguments, integer(count))

    @staticmethod
    def _strided(operand: Operand, batch: list[int]) -> list[object]:
        axes = operand.axes(batch)
        return [Address(operand.slot, operand.offset), c_int64(axes[0][1] if axes else 0)]

    def _pointer_arrays(self, operands: list[Operand], batch: list[int]) -> dict[int, list[object]]:
        by_slot, count = {each.slot: each for each in operands}, math.prod(batch)
        framework, size = self.like.framework, self.like.element.size
        scratch = self._reserve(Allocation(POINTER, (len(by_slot) * count,)))
        targets = {slot: Address(scratch, POINTER.size * count * i) for i, slot in enumerate(by_slot)}
        fills = [
            (targets[slot].offset, slot, each.offset, tuple((n, size * step) for n, step in each.axes(batch)))
            for slot, each in by_slot.items()
        ]

        def step(handle: Handle, _: list[Array], addresses: list[int], __: Sequence[complex]) -> None:
            for target, slot, offset, axes in fills:
                fill_pointers(handle, framework, addresses[scratch] + target, addresses[slot] + offset, axes)

        self._steps.append(step)
        return {slot: [target] for slot, target in targets.items()}

    def _pivots(self, pivots: Operand, batch: list[int]) -> list[object]:
        """In a batch of one size, the C API takes them with a stride, and never as a pointer array."""
        if self.is_variable:
            return [Address(pivots.slot)]
        if len(pivots.axes(batch)) > 1:
            source, pivots = pivots.slot, self.allocate(pivots.dimensions, Order.ROW_MAJOR, batch, PIVOT)
            target = pivots.slot
            self.in_python(lambda arrays, _: arrays[target].__setitem__(..., arrays[source]))
        return self._strided(pivots, batch)
