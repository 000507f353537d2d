"""Tells exactly whether strided arrays share an element. Their spans of memory cannot: the left and right
halves of a row-major matrix interleave, and share none."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ._dlpack import View

Axes = tuple[tuple[int, int], ...]  # each one's stride and last index, the largest stride first


class Region(NamedTuple):
    """The elements `first + sum(stride * index)`, numbered from address 0. Every stride is positive."""

    first: int
    last: int
    axes: Axes


@functools.lru_cache(1024)
def _region_at_zero(shape: tuple[int, ...], strides: tuple[int, ...]) -> Region:
    axes = [(stride, extent - 1) for stride, extent in zip(strides, shape) if stride and extent > 1]
    first = sum(stride * most for stride, most in axes if stride < 0)
    last = sum(stride * most for stride, most in axes if stride > 0)
    return Region(first, last, tuple(sorted(((abs(stride), most) for stride, most in axes), reverse=True)))


def region_of(view: View) -> Region:
    """The view must not be empty."""
    first, last, axes = _region_at_zero(tuple(view.shape), tuple(view.strides))
    origin = view.address // view.element.size
    return Region(origin + first, origin + last, axes)


@functools.lru_cache(1024)
def _reaches(axes: Axes, offset: int) -> bool:
    """Whether some indices give that offset. In slices of one array, each axis leaves one or two to try."""
    if not axes:
        return offset == 0
    if offset % math.gcd(*(stride for stride, _ in axes)):
        return False
    (stride, most), rest = axes[0], axes[1:]
    if rest and rest[0][0] == stride:
        return _reaches(((stride, most + rest[0][1]), *rest[1:]), offset)
    least = -((sum(step * count for step, count in rest) - offset) // stride)
    indices = range(max(least, 0), min(offset // stride, most) + 1)
    return any(_reaches(rest, offset - index * stride) for index in indices)


def overlap(one: Region, other: Region) -> bool:
    if one.last < other.first or other.last < one.first:
        return False
    # Steps up from the first element of one must meet steps down from the last of the other.
    return _reaches(tuple(sorted(one.axes + other.axes, reverse=True)), other.last - one.first)


def overlaps_itself(region: Region) -> bool:
    """Whether a step forward on one axis can be undone by steps either way on the later ones."""
    for i, (stride, most) in enumerate(region.axes):
        later = region.axes[i + 1 :]
        either_way = ((step, 2 * count) for step, count in later)
        if _reaches(((stride, most - 1), *either_way), sum(step * count for step, count in later) - stride):
            return True
    return False


class Member(NamedTuple):
    """One array of a list."""

    region: Region
    problem: int
    is_output: bool


def _chains(members: Iterable[Member], spans: Callable[[Region], list[tuple[int, int]]]) -> list[set[Member]]:
    """Splits the members into sets, so that spans from different sets are apart."""
    chains: list[set[Member]] = []
    end = 0
    for (first, last), member in sorted((span, each) for each in members for span in spans(each.region)):
        if not chains or first > end:
            chains.append(set())
            end = last
        chains[-1].add(member)
        end = max(end, last)
    return chains


def _column_spans(row_length: int, region: Region) -> list[tuple[int, int]]:
    """Where the region lies if memory is cut into rows. One that runs past a row's end has two spans."""
    first = region.first % row_length
    last = first + sum(stride * most for stride, most in region.axes if stride % row_length)
    return [(first, last)] if last < row_length else [(first, last), (0, last - row_length)]


def _neighbourhoods(members: Iterable[Member]) -> Iterator[set[Member]]:
    """Sets that hold every pair that overlaps. Comparing all pairs of thousands of arrays would take seconds,
    so they are sorted by address and, as blocks of one matrix interleave, by column."""
    for chain in _chains(members, lambda region: [(region.first, region.last)]):
        if len(chain) == 1 or not any(each.is_output for each in chain):
            continue
        row_length = max(each.region.axes[0][0] if each.region.axes else 1 for each in chain)
        parts = _chains(chain, functools.partial(_column_spans, row_length))
        if any(len(part) == len(chain) for part in parts):
            yield chain
        else:
            for part in parts:
                yield from _neighbourhoods(part)


def find_overlap(members: Iterable[Member]) -> tuple[Member, Member] | None:
    """An output and another member that share an element. Of two outputs, the later comes first."""
    for neighbours in map(sorted, _neighbourhoods(members)):
        for one in (each for each in neighbours if each.is_output):
            for other in neighbours:
                if (not other.is_output or other.problem < one.problem) and overlap(one.region, other.region):
                    return one, other
    return None
