"""Keeps a Batch's memory from being reused while a stream still works on it.

PyTorch and CuPy hand freed memory straight back to the stream that allocated it. That is safe for work on
that stream, but a Batch may be used on any."""

from __future__ import annotations

import collections
import contextlib
import threading
import weakref
from typing import Any


class Keeper:
    """For host arrays there is nothing to do: a call has ended when it returns."""

    def note_use(self) -> None:
        """Follows each call, on the stream that is current."""


class PyTorchKeeper(Keeper):
    """The allocator waits for a stream by itself, once it has been told of it."""

    def __init__(self, torch: Any, tensors: list[Any]) -> None:
        self._cuda, self._tensors = torch.cuda, tensors
        self._streams: set[int] = set()

    def note_use(self) -> None:
        stream = self._cuda.current_stream(self._tensors[0].device)
        if stream.cuda_stream not in self._streams:
            for tensor in self._tensors:
                tensor.record_stream(stream)
            self._streams.add(stream.cuda_stream)


Events = dict[tuple[int, int], Any]
_dropped: collections.deque[tuple[Events, list[Any]]] = collections.deque()


def release_finished() -> None:
    """Frees the CuPy arrays of dropped batches whose work has ended. It takes no lock, because the garbage
    collector may call it at any point."""
    for _ in range(len(_dropped)):
        with contextlib.suppress(IndexError):  # another thread was faster
            events, arrays = _dropped.popleft()
            if not all(event.done for event in events.values()):
                _dropped.append((events, arrays))


def _drop(events: Events, arrays: list[Any]) -> None:
    _dropped.append((events, arrays))
    release_finished()


class CuPyKeeper(Keeper):
    """The pool cannot be told of a stream, so the arrays are held until an event after their last use."""

    def __init__(self, cupy: Any, arrays: list[Any]) -> None:
        self._cuda, self._device = cupy.cuda, arrays[0].device
        self._events: Events = {}
        weakref.finalize(self, _drop, self._events, arrays).atexit = False

    def note_use(self) -> None:
        with self._device:
            stream = self._cuda.get_current_stream()
            if not self._cuda.runtime.is_hip and stream.is_capturing():  # such an event cannot be queried
                return
            event = self._cuda.Event(disable_timing=True)
            event.record(stream)
        self._events[stream.ptr, threading.get_ident()] = event  # all per-thread streams have one ptr
