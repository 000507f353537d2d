"""Runs a call on lists or batches. The first one's layout remembers the program, and its batch plan."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ._batch import Batch, Table, check_unwatched, table_of
from ._call import Call
from ._frameworks import Array
from ._library import invoke
from ._output import check_list_writable, check_lists_apart
from ._plans import Plan
from ._run_arrays import Translate

_MOST_REMEMBERED = 256  # by one layout


class _Known:
    """It holds each array of sizes that its plan has studied, so that none is reused while the plan lasts."""

    def __init__(self, call: Call, tables: dict[str, Table]) -> None:
        self.program, self.packings = call.program(), call.packings
        self.results, self.may_be_out = call.results, call.may_be_out
        layouts = [each.layout for each in tables.values()] + [each.layout for each in call.packings.values()]
        self._memory = [each.storage for each in layouts] + [each.offsets for each in call.packings.values()]
        self._keeper = self.program.framework.keeper(self._memory)
        self._plan: Plan | None = None
        self.is_in_a_graph = False

    def run(
        self, arrays: list[Array], addresses: list[int], scalars: Sequence[complex], with_plan: bool
    ) -> None:
        handle, is_capturing = self.program.handle(), self.program.framework.is_capturing(self.program.device)
        self.is_in_a_graph |= is_capturing
        if with_plan and not self._plan and not is_capturing:
            self._plan = Plan(handle)
        try:
            if with_plan and self._plan:
                invoke("shoal_set_batch_plan", handle.pointer, self._plan.pointer)
            self.program.run(arrays, addresses, scalars)
        finally:
            invoke("shoal_set_batch_plan", handle.pointer, None)
            self._keeper.note_use()


def _tables(named: dict[str, Array]) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for name, each in named.items():
        if isinstance(each, Batch):
            tables[name] = each._table
            check_unwatched(name, each._table)
        elif isinstance(each, (list, tuple)):
            tables[name] = table_of(name, each)
    if len(tables) < len(named):
        pair = next(iter(tables)), next(name for name in named if name not in tables)
        names = " and ".join(name for name in named if name in pair)
        raise TypeError(f"{names} must be both arrays or both lists of arrays")
    return tables


def _remember(calls: dict[object, _Known], key: object, known: _Known) -> None:
    if len(calls) >= _MOST_REMEMBERED:
        for old, each in list(calls.items()):
            if not each.is_in_a_graph:
                calls.pop(old, None)
    calls[key] = known


def _check_output(tables: dict[str, Table], may_be_out: int | None) -> None:
    *inputs, (_, out) = tables.items()
    check_list_writable(out)
    for slot, (name, table) in enumerate(inputs):
        check_lists_apart(out, name, table, slot == may_be_out)


def run_on_lists(
    translate: Translate, named: dict[str, Array], options: tuple[object, ...], scalars: Sequence[complex]
) -> Any:
    """`named` has the inputs, and lastly any `out`."""
    tables = _tables(named)
    layout, out = next(iter(tables.values())).layout, tables.get("out")
    sharing = [(each.layout, out and out.is_same_as(each)) for each in tables.values()]
    key: object = (translate, options, *map(type, scalars), *sharing)
    try:
        known = layout.calls.get(key)
    except TypeError:  # an option that cannot be hashed
        key = known = None
    if not known:
        call = Call(tables, scalars)
        translate(call, *options)
        if not layout.count:  # there is no array library to ask for a result
            nothing: list[Array] = [named.get("out", []), *([] for _ in call.results[1:])]
            return nothing[0] if len(nothing) == 1 else tuple(nothing)
        known = _Known(call, tables)
        if key:
            _remember(layout.calls, key, known)
    if out:
        _check_output(tables, known.may_be_out)
        layout.framework.note_writes(out.tracked)

    arrays = [*named.values()]
    batches = [each for each in arrays if isinstance(each, Batch)]
    is_prepared = len(batches) == len(arrays)
    try:
        known.run(arrays, [each.address for each in tables.values()], scalars, with_plan=is_prepared)
    finally:
        for each in batches:
            each._table.keeper.note_use()

    def result(slot: int) -> Array:
        if slot not in known.packings:
            return arrays[slot]
        packed = Batch._packed(known.packings[slot], arrays[slot])
        return packed if is_prepared else list(packed)

    return result(known.results[0]) if len(known.results) == 1 else tuple(map(result, known.results))
