"""Lists of arrays with sizes of their own, and the device's table of their addresses."""

from __future__ import annotations

import array
import functools
import math
import weakref
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from typing import Any

from ._dlpack import View, view
from ._errors import ShapeError
from ._foreign import adopt, is_foreign
from ._frameworks import Array, Framework, framework_of
from ._keepers import Keeper
from ._layouts import EMPTY, Layout, Packing, check_alike, layout_of
from ._matrices import locate
from ._overlap import Member, find_overlap, region_of


class Table:
    """What a variable-size operand keeps. In a Batch it lasts, and so do the checks that it has passed."""

    addresses: array.array[int] | None = None  # only of arrays that the caller has listed
    span: range | None = None  # only of a result: its addresses, which no older array has
    is_foreign = False
    requiring_grad: int | None = None  # the first member that does

    def __init__(self, layout: Layout, arrays: Sequence[Array], storage: Array, owners: list[Array]) -> None:
        self.layout, self.arrays = layout, arrays
        self.storage = storage  # begins with the addresses, on the device
        self.owners = owners  # of the members' memory
        self.address = layout.framework.address(storage) if layout.count else 0
        # The inputs that this output does not overlap, and whether it was allowed to be that very input.
        self.checked_against: MutableMapping[Table, bool] = weakref.WeakKeyDictionary()

    def is_same_as(self, other: Table) -> bool:
        return self is other or (
            self.layout is other.layout and self.addresses is not None and self.addresses == other.addresses
        )

    @functools.cached_property
    def keeper(self) -> Keeper:
        return self.layout.framework.keeper([*self.owners, self.storage]) if self.owners else Keeper()

    @functools.cached_property
    def tracked(self) -> list[Array]:
        return self.layout.framework.tracked(self.owners)

    @functools.cached_property
    def views(self) -> list[View]:
        return [view("a member", each) for each in self.arrays]

    @functools.cached_property
    def sorted_addresses(self) -> list[int]:
        return sorted(self.addresses or ())

    @functools.cached_property
    def members(self) -> list[Member]:
        """Those that are not empty, as outputs."""
        return [Member(region_of(each), i, True) for i, each in enumerate(self.views) if 0 not in each.shape]

    @functools.cached_property
    def overlap_within(self) -> tuple[Member, Member] | None:
        return None if self.span else find_overlap(self.members)


def _check_untraced(name: str, framework: Framework) -> None:
    if framework.is_transforming():
        raise TypeError(
            f"{name} is a list or a Batch, which PyTorch cannot trace or transform: pass a tensor"
        )


def check_unwatched(name: str, table: Table) -> None:
    """Lists have no PyTorch operation, so their results would lack a history."""
    framework = table.layout.framework
    _check_untraced(name, framework)
    if table.requiring_grad is not None and framework.module.is_grad_enabled():
        culprit = f"{name}[{table.requiring_grad}]"
        raise ValueError(f"{culprit} requires grad, which is not tracked in a list: pass {culprit}.detach()")


def table_of(name: str, given: Sequence[Array]) -> Table:
    if not given:
        return Table(EMPTY, [], None, [])
    if framework := framework_of(type(given[0])):  # first, as a traced tensor may have no memory
        _check_untraced(name, framework)
    arrays = [adopt(f"{name}[{i}]", member, given[:1]) for i, member in enumerate(given)]
    views = [view(f"{name}[{i}]", member) for i, member in enumerate(arrays)]
    first, rank = views[0], len(views[0].shape)
    for i, member in enumerate(views):
        check_alike(f"{name}[{i}]", member, f"{name}[0]", first)
        if len(member.shape) != rank or rank not in (1, 2):
            raise ShapeError(
                f"{name}[{i}] has shape {tuple(member.shape)}, but a list holds either vectors or matrices"
            )
    matrices = [locate(f"{name}[{i}]", member, rank) for i, member in enumerate(views)]
    layout, addresses = (
        layout_of(name, first, rank, matrices),
        array.array("q", (m.address for m in matrices)),
    )
    table = Table(layout, arrays, first.framework.upload(first.device, addresses), arrays)
    table.addresses, table.views, table.is_foreign = addresses, views, any(map(is_foreign, given))
    table.requiring_grad = next((i for i, a in enumerate(arrays) if getattr(a, "requires_grad", False)), None)
    check_unwatched(name, table)
    return table


class _PackedArrays(Sequence[Any]):
    """Each is cut when it is first asked for: making thousands takes far longer than the call."""

    def __init__(self, packing: Packing, whole: Array) -> None:
        self._packing, self._whole = packing, whole
        self._cut: dict[int, Array] = {}

    def __len__(self) -> int:
        return len(self._packing.members)

    def __getitem__(self, index: int | slice) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[i] for i in chosen]
        if chosen not in self._cut:
            (_, shape, flipped, _), start = self._packing.members[chosen], self._packing.starts[chosen]
            flat = self._whole[start : start + math.prod(shape)]
            self._cut[chosen] = flat.reshape(shape[::-1]).T if flipped else flat.reshape(shape)
        return self._cut[chosen]


class Batch(Sequence[Any]):
    """Vectors or matrices of different sizes, whose addresses and sizes are sent to the device once.

    It stands wherever a list does. It keeps the arrays alive; their contents may change between calls.
    A call whose inputs are all batches returns one.

    >>> a = Batch([2 * numpy.eye(1), 4 * numpy.eye(2)])
    >>> b = Batch([numpy.ones(1), numpy.ones(2)])
    >>> [x.tolist() for x in solve(a, b)]
    [[0.5], [0.25, 0.25]]
    """

    def __init__(self, arrays: Iterable[Array]) -> None:
        self._arrays: Sequence[Array] = list(arrays)
        self._table = table_of("arrays", self._arrays)

    @classmethod
    def _packed(cls, packing: Packing, whole: Array) -> Batch:
        batch = cls.__new__(cls)
        batch._arrays = _PackedArrays(packing, whole)
        table = batch._table = Table(packing.layout, batch._arrays, whole, [whole])
        table.span = range(table.address, table.address + packing.starts[-1] * packing.layout.element.size)
        return batch

    def __getitem__(self, index: int | slice) -> Any:
        return self._arrays[index]

    def __iter__(self) -> Iterator[Array]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)
