"""Arrays, and lists of arrays, in the terms of the C API: addresses, sizes and leading dimensions."""

from __future__ import annotations

import array
import dataclasses
import enum
import functools
import weakref
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from typing import Any, NamedTuple, Union

from ._dlpack import View, check_alike, upload, view
from ._errors import LayoutError, ShapeError
from ._frameworks import Array
from ._keepers import Keeper
from ._overlap import Member, find_overlap, region_of
from ._plans import Plan


class Order(enum.IntEnum):
    COLUMN_MAJOR = 0
    ROW_MAJOR = 1


@dataclasses.dataclass
class Sizes:
    """A size for each problem, here and on the device."""

    values: array.array[int]
    address: int = dataclasses.field(compare=False)


Size = Union[int, Sizes]


@dataclasses.dataclass(eq=False)
class Table:
    """What a variable-size operand keeps. In a Batch it lasts, and so do the checks that it has passed."""

    views: Sequence[View]
    addresses: array.array[int]
    storage: Array  # the addresses and sizes, on the device
    # The inputs that this output does not overlap, and whether it was allowed to be that very input.
    checked_against: MutableMapping[Table, bool] = dataclasses.field(
        default_factory=weakref.WeakKeyDictionary
    )
    plans: dict[tuple[weakref.ref[Table], ...], Plan] | None = None  # in a Batch, by the call's operands

    @functools.cached_property
    def members(self) -> list[Member]:
        """Those that are not empty, as outputs."""
        return [Member(region_of(each), i, True) for i, each in enumerate(self.views) if 0 not in each.shape]

    @functools.cached_property
    def overlap_within(self) -> tuple[Member, Member] | None:
        return find_overlap(self.members)


class Operand(NamedTuple):
    """One matrix of each problem. A vector is one row, whose leading dimension is its increment."""

    name: str
    views: Sequence[View]  # the array, or those of the list
    rank: int
    rows: Size
    columns: Size
    leading: tuple[Size, Size]  # in each Order
    orders: tuple[Order, ...]  # those that can describe it
    address: int  # of the first problem, or of the device's copy of table.addresses
    batch: list[int]
    table: Table | None = None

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

    def describe(self, problem: int) -> str:
        """For messages."""
        name, member = self.name, self.views[0]
        if self.table:
            name, member = f"{name}[{problem}]", self.views[problem]
        return f"{name} has shape {tuple(member.shape)} and strides {tuple(member.strides)}"


class _Matrix(NamedTuple):
    address: int
    rows: int
    columns: int
    column_major_ld: int  # in either order, 0 if there is none
    row_major_ld: int


def _leading(inner: int, outer: int, inner_stride: int, outer_stride: int) -> int:
    if inner > 1 and inner_stride != 1:
        return 0
    if outer == 1:
        return inner
    return outer_stride if outer_stride >= inner else 0


def _locate(name: str, source: View, rank: int) -> _Matrix:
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
        leading = _leading(rows, columns, down, step), _leading(columns, rows, step, down)
    if leading == (0, 0):
        raise LayoutError(
            f"{name} has shape {tuple(source.shape)} and strides {tuple(source.strides)}: a matrix must be "
            "row- or column-major, and a vector's stride must not be 0. Pass a contiguous copy"
        )
    return _Matrix(address, rows, columns, *leading)


def _orders(column_major_ld: int, row_major_ld: int) -> tuple[Order, ...]:
    return (Order.COLUMN_MAJOR,) * (column_major_ld > 0) + (Order.ROW_MAJOR,) * (row_major_ld > 0)


def _uniform(name: str, source: Array, rank: int | None) -> Operand:
    whole = view(name, source)
    rank = rank or (1 if len(whole.shape) < 2 else 2)
    address, rows, columns, *leading = _locate(name, whole, rank)
    lds = leading[0], leading[1]
    return Operand(name, (whole,), rank, rows, columns, lds, _orders(*lds), address, whole.shape[:-rank])


def _member_views(name: str, arrays: Iterable[Array]) -> list[View]:
    views = [view(f"{name}[{i}]", member) for i, member in enumerate(arrays)]
    for i, member in enumerate(views):
        check_alike(f"{name}[{i}]", member, f"{name}[0]", views[0])
        if len(member.shape) != len(views[0].shape) or len(member.shape) not in (1, 2):
            raise ShapeError(
                f"{name}[{i}] has shape {tuple(member.shape)}, but a list holds either vectors or matrices"
            )
    return views


def _variable(name: str, arrays: Iterable[Array]) -> Operand:
    views = _member_views(name, arrays)
    if not views:
        none = Sizes(array.array("i"), 0)
        return Operand(
            name, (), 2, none, none, (none, none), tuple(Order), 0, [0], Table((), none.values, None)
        )
    rank, count = len(views[0].shape), len(views)
    pointers, *integers = zip(*(_locate(f"{name}[{i}]", member, rank) for i, member in enumerate(views)))
    try:
        fields = [array.array("i", field) for field in integers]
    except OverflowError:
        raise LayoutError(f"{name} has a size or stride that needs more than 32 bits") from None
    addresses = array.array("q", pointers)
    storage, address = upload(views[0], array.array("q", b"".join([addresses, *fields])))
    rows, columns, *leading = (Sizes(field, address + (8 + 4 * i) * count) for i, field in enumerate(fields))
    orders = _orders(min(leading[0].values), min(leading[1].values))
    table = Table(views, addresses, storage)
    return Operand(
        name, views, rank, rows, columns, (leading[0], leading[1]), orders, address, [count], table
    )


class Batch(Sequence[Any]):
    """Vectors or matrices of different sizes, whose addresses and sizes are sent to the device once.

    It stands wherever a list does. It keeps the arrays alive; their contents may change between calls.
    """

    def __init__(self, arrays: Iterable[Array]) -> None:
        self._arrays = list(arrays)
        self._operand = _variable("arrays", self._arrays)
        self._keeper = Keeper()
        if (table := self._operand.table) and table.views:
            self._keeper = table.views[0].framework.keeper([*self._arrays, table.storage])
            table.plans = {}

    def __getitem__(self, index: int | slice) -> Any:
        return self._arrays[index]

    def __iter__(self) -> Iterator[Array]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


def plan_for(operands: Sequence[Operand]) -> Plan | None:
    """The plan that the first keeps for calls with these, if each is a Batch."""
    tables = [each.table for each in operands if each.table and each.table.plans is not None]
    if len(tables) < len(operands) or (plans := tables[0].plans) is None:
        return None
    key, like = tuple(map(weakref.ref, tables)), tables[0].views[0]
    if key not in plans and not like.framework.is_capturing(like.device):
        for stale in [old for old in list(plans) if not all(table() for table in old)]:
            plans.pop(stale, None)
        plans[key] = Plan(like.device)
    return plans.get(key)


def note_uses(sources: Iterable[Array]) -> None:
    """Follows a call on these operands."""
    for source in sources:
        if isinstance(source, Batch):
            source._keeper.note_use()


def operand(name: str, source: Array, rank: int | None = None) -> Operand:
    """With no rank given, a one-dimensional array is a vector and any other holds matrices."""
    if isinstance(source, (list, tuple)):
        found = _variable(name, source)
    elif isinstance(source, Batch):
        found = source._operand._replace(name=name)
    else:
        return _uniform(name, source, rank)
    if not found.views:
        return found._replace(rank=rank or 2)
    if rank not in (None, found.rank):
        raise ShapeError(f"{found.describe(0)}, but must be a {'vector' if rank == 1 else 'matrix'}")
    return found
