"""Checks that writing a call's output destroys nothing that the call still reads, or writes elsewhere."""

from __future__ import annotations

import bisect

from ._batch import Table
from ._dlpack import View
from ._errors import LayoutError
from ._operands import Operand
from ._overlap import find_overlap, overlap, overlaps_itself, region_of


def check_writable(out: Operand, written: View) -> None:
    if written.framework.find_read_only([written.source]) is not None:
        raise LayoutError("out is read-only")
    if 0 not in written.shape:
        is_broadcast = any(stride == 0 for _, stride in out.axes(out.batch))
        if is_broadcast or overlaps_itself(region_of(written)):
            raise LayoutError(f"{out.describe(0)}, so its problems overlap")


def check_apart(out: View, name: str, given: View) -> None:
    """Pivots never share memory with numbers, unless the caller has changed an array's type."""
    may_meet = out.element is given.element and 0 not in out.shape + given.shape
    if may_meet and overlap(region_of(out), region_of(given)):
        raise LayoutError(f"out overlaps {name}: pass a copy of {name}")


def is_in_place(out: Operand, given: Operand) -> bool:
    """Whether each problem's output is exactly that problem's input."""
    if out.table and given.table:
        return out.table.is_same_as(given.table)
    placements = [
        (each.like.address + each.offset, each.leading, each.axes(out.batch))
        for each in (out, given)
        if isinstance(each.like, View)
    ]
    return placements[0] == placements[1]


def check_list_writable(out: Table) -> None:
    if out.is_foreign:
        raise TypeError("out must hold NumPy, PyTorch or CuPy arrays: those of other libraries are only read")
    if (problem := out.layout.framework.find_read_only(out.owners)) is not None:
        raise LayoutError(f"out[{problem}] is read-only")
    if pair := out.overlap_within:
        raise LayoutError(f"out[{pair[0].problem}] overlaps out[{pair[1].problem}]")


def _lies_apart(result: Table, other: Table) -> bool:
    """A quick test for a list that a call has returned: any array that shares its memory begins in it."""
    if not result.span or result is other:
        return False
    addresses = other.sorted_addresses
    return bisect.bisect_left(addresses, result.span.start) == bisect.bisect_left(addresses, result.span.stop)


def _placement(table: Table, problem: int) -> list[int]:
    return [table.views[problem].address, *(ld.values[problem] for ld in table.layout.leading)]


def check_lists_apart(out: Table, name: str, given: Table, may_be_out: bool) -> None:
    """With `may_be_out`, a problem's output may be exactly that problem's input."""
    if (may_be_out and out is given) or out.checked_against.get(given) == may_be_out:
        return
    if out.layout.element is given.layout.element and not (
        _lies_apart(out, given) or _lies_apart(given, out)
    ):
        inputs = [
            each._replace(is_output=False)
            for each in given.members
            if not (may_be_out and _placement(given, each.problem) == _placement(out, each.problem))
        ]
        if inputs and (pair := find_overlap([*out.members, *inputs])):
            culprits = f"out[{pair[0].problem}] and {name}[{pair[1].problem}]"
            raise LayoutError(f"out overlaps {name}: {culprits} share an element")
    out.checked_against[given] = may_be_out
