"""The address of each problem, for a batch that no single stride runs through. The device works them out."""

from __future__ import annotations

import ctypes
import math
from ctypes import c_int64, c_size_t, c_void_p

from ._elements import POINTER
from ._frameworks import Framework
from ._library import Handle, invoke, on_device

ByteAxes = tuple[tuple[int, int], ...]  # each one's extent and stride, the outermost first

_BYTE = c_size_t(1)
_ORIGIN = 1  # the library refuses a null base

# A pattern is the addresses of a batch that begins at _ORIGIN. It is never freed, since a graph may read it,
# and serves one stream, so that none waits for another.
_patterns: dict[tuple[Handle, int, ByteAxes], int] = {}
_bytes_left_for_patterns = 32 << 20


def _shift(handle: Handle, target: int, source: int, offset: int, count: int) -> None:
    arguments = c_void_p(target), c_void_p(source), _BYTE, c_int64(offset), c_int64(count)
    invoke("shoal_shift_pointer_array", handle.pointer, *arguments)


def _fill_by_doubling(handle: Handle, target: int, base: int, axes: ByteAxes) -> None:
    *outer, (block, stride) = axes
    arguments = c_void_p(target), c_void_p(base), _BYTE, c_int64(stride), c_int64(block)
    invoke("shoal_fill_pointer_array", handle.pointer, *arguments)
    for extent, stride in reversed(outer):
        done = 1
        while done < extent:
            more = min(done, extent - done)
            _shift(handle, target + POINTER.size * block * done, target, stride * done, block * more)
            done += more
        block *= extent


def _new_pattern(handle: Handle, framework: Framework, axes: ByteAxes, count: int) -> int | None:
    global _bytes_left_for_patterns
    size = max(POINTER.size * count, 1 << 12)  # which also bounds their number
    if size > _bytes_left_for_patterns or framework.is_capturing(handle.device):
        return None
    _bytes_left_for_patterns -= size
    memory = c_size_t()
    with on_device(handle.device):
        invoke("shoal_malloc", ctypes.byref(memory), c_size_t(size))
    _fill_by_doubling(handle, memory.value, _ORIGIN, axes)
    _patterns[handle, handle.stream, axes] = memory.value
    return memory.value


def fill_pointers(handle: Handle, framework: Framework, target: int, base: int, axes: ByteAxes) -> None:
    """Queues the writing of the addresses to `target`: one launch, once these axes have a pattern."""
    base = base or _ORIGIN  # an array with no elements may have no address
    count, pattern = math.prod([extent for extent, _ in axes]), None
    if len(axes) > 1:
        pattern = _patterns.get((handle, handle.stream, axes)) or _new_pattern(handle, framework, axes, count)
    if pattern:
        _shift(handle, target, pattern, base - _ORIGIN, count)
    else:
        _fill_by_doubling(handle, target, base, axes)
