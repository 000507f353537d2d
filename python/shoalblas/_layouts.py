"""All that describes a list of arrays, except for their addresses. Equal layouts are one object, so a call on
new arrays of known sizes finds its translation and its batch plan at once."""

from __future__ import annotations

import array
import dataclasses
import itertools
import math
import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple, Union

from ._dlpack import View
from ._elements import NUMBERS, POINTER, Element
from ._errors import DeviceError, LayoutError
from ._frameworks import Allocation, Array, Framework, check_same_framework
from ._matrices import Matrix, Order, locate, orders_of

_ALIGNMENT = 16  # in bytes: the widest load of a kernel


@dataclasses.dataclass
class Sizes:
    """A size for each problem, here and on the device."""

    values: array.array[int]
    address: int = dataclasses.field(compare=False)


@dataclasses.dataclass(eq=False)
class Layout:
    framework: Framework
    device: int
    element: Element
    rank: int
    rows: Sizes
    columns: Sizes
    leading: tuple[Sizes, Sizes]  # in each Order
    orders: tuple[Order, ...]  # those that can describe every problem
    storage: Array  # the sizes, on the device
    calls: dict[object, Any] = dataclasses.field(default_factory=dict)  # those that begin with such a list

    @property
    def count(self) -> int:
        return len(self.rows.values)


Like = Union[View, Layout]  # gives a framework, a device and an element

_NONE = Sizes(array.array("i"), 0)
EMPTY = Layout(Framework(None), 0, NUMBERS[-1], 2, _NONE, _NONE, (_NONE, _NONE), tuple(Order), None)
_layouts: weakref.WeakValueDictionary[object, Layout] = weakref.WeakValueDictionary()


def check_same_place(name: str, one: Like, other_name: str, other: Like) -> None:
    check_same_framework(name, one.framework, other_name, other.framework)
    if one.device != other.device:
        raise DeviceError(f"{name} is on device {one.device}, but {other_name} on device {other.device}")


def check_alike(name: str, one: Like, other_name: str, other: Like) -> None:
    check_same_place(name, one, other_name, other)
    if one.element is not other.element:
        raise TypeError(f"{name} has dtype {one.element.name}, but {other_name} has {other.element.name}")


def layout_of(name: str, like: Like, rank: int, matrices: Sequence[Matrix]) -> Layout:
    try:
        fields = [array.array("i", field) for field in list(zip(*matrices))[1:]]
    except OverflowError:
        raise LayoutError(f"{name} has a size or stride that needs more than 32 bits") from None
    contents = b"".join(fields)
    kind = like.framework, like.device, like.element, rank
    if known := _layouts.get((kind, contents)):
        return known
    storage = like.framework.upload(like.device, array.array("i", contents))
    first = like.framework.address(storage)
    rows, columns, *leading = (Sizes(field, first + 4 * i * len(matrices)) for i, field in enumerate(fields))
    orders = orders_of(min(leading[0].values), min(leading[1].values))
    layout = _layouts[kind, contents] = Layout(
        *kind, rows, columns, (leading[0], leading[1]), orders, storage
    )
    return layout


class Packing(NamedTuple):
    """How a new list lies in one array: the table of its addresses, and then each member."""

    layout: Layout
    members: list[Allocation]
    starts: list[int]  # in elements, and lastly the end
    offsets: Array  # the members' starts in bytes, on the device


def pack(like: Layout, element: Element, dimensions: Sequence[Sizes], flipped: bool) -> Packing:
    members = [Allocation(element, shape, flipped) for shape in zip(*(each.values for each in dimensions))]
    views = [View(None, like.framework, like.device, element, 0, [*m.shape], m.strides) for m in members]
    rank = len(dimensions)
    layout = layout_of("the result", views[0], rank, [locate("the result", each, rank) for each in views])
    sizes = POINTER.size * len(members), *(math.prod(each.shape) * element.size for each in members)
    ends = list(itertools.accumulate(size + -size % _ALIGNMENT for size in sizes))
    offsets = like.framework.upload(like.device, array.array("q", ends[:-1]))
    return Packing(layout, members, [end // element.size for end in ends], offsets)
