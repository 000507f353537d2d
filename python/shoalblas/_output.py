"""Checks that writing a call's output destroys nothing that the call still reads, or writes elsewhere."""

from __future__ import annotations

from ._errors import LayoutError
from ._operands import Operand, Sizes, Table
from ._overlap import find_overlap, overlap, overlaps_itself, region_of


def batch_axes(each: Operand, batch: list[int]) -> list[tuple[int, int]]:
    """The extent and stride of each batch dimension that has several problems, once broadcast."""
    strides = [0] * (len(batch) - len(each.batch))
    strides += [stride if extent > 1 else 0 for extent, stride in zip(each.batch, each.views[0].strides)]
    return [axis for axis in zip(batch, strides) if axis[0] > 1]


def check_writable(out: Operand) -> None:
    problem = out.views[0].framework.find_read_only(each.source for each in out.views)
    if problem is not None:
        raise LayoutError(f"out[{problem}] is read-only" if out.table else "out is read-only")
    if out.table:
        if pair := out.table.overlap_within:
            raise LayoutError(f"out[{pair[0].problem}] overlaps out[{pair[1].problem}]")
    elif 0 not in out.views[0].shape:
        is_broadcast = any(stride == 0 for _, stride in batch_axes(out, out.batch))
        if is_broadcast or overlaps_itself(region_of(out.views[0])):
            raise LayoutError(f"{out.describe(0)}, so its problems overlap")


def _placement(each: Operand, table: Table, problem: int) -> list[int]:
    return [table.addresses[problem], *(ld.values[problem] for ld in each.leading if isinstance(ld, Sizes))]


def _check_lists_apart(out: Operand, written: Table, given: Operand, read: Table, may_be_out: bool) -> None:
    if written.checked_against.get(read) == may_be_out:
        return
    inputs = [
        each._replace(is_output=False)
        for each in read.members
        if not (
            may_be_out and _placement(given, read, each.problem) == _placement(out, written, each.problem)
        )
    ]
    if inputs and (pair := find_overlap([*written.members, *inputs])):
        culprits = f"out[{pair[0].problem}] and {given.name}[{pair[1].problem}]"
        raise LayoutError(f"out overlaps {given.name}: {culprits} share an element")
    written.checked_against[read] = may_be_out


def check_apart(out: Operand, given: Operand, may_be_out: bool) -> None:
    """With `may_be_out`, each problem's output may be exactly that problem's input."""
    if out.table and given.table:
        _check_lists_apart(out, out.table, given, given.table, may_be_out)
        return
    written, read = out.views[0], given.views[0]
    if 0 in written.shape + read.shape or not overlap(region_of(written), region_of(read)):
        return
    placements = [(each.address, each.leading, batch_axes(each, out.batch)) for each in (out, given)]
    if not (may_be_out and placements[0] == placements[1]):
        raise LayoutError(f"out overlaps {given.name}: pass a copy of {given.name}")
