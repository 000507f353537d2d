"""Batch plans, with which the library studies a call's sizes once."""

from __future__ import annotations

import collections
import contextlib
import ctypes
import weakref

from ._library import Handle, invoke

# Destroying a plan may wait for the device, which the garbage collector must not do in the middle of a
# capture. So a dropped plan lasts until the next is made.
_dropped: collections.deque[ctypes.c_void_p] = collections.deque()


class Plan:
    """The library knows a call by the addresses of its sizes, so a plan must not outlast any of them."""

    def __init__(self, handle: Handle) -> None:
        with contextlib.suppress(IndexError):
            while True:
                invoke("shoal_destroy_batch_plan", _dropped.popleft())
        self.pointer = ctypes.c_void_p()
        invoke("shoal_create_batch_plan", handle.pointer, ctypes.byref(self.pointer))
        weakref.finalize(self, _dropped.append, self.pointer).atexit = False
