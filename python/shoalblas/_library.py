"""The C library, and a handle for each thread and device."""

from __future__ import annotations

import ctypes
import functools
import os
import threading
import weakref

from ._errors import ShoalError

_SONAME = "libshoal.so.1"
_SIZE_CHECK_DEFERRED = 1


@functools.cache
def _load() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(os.environ.get("SHOAL_LIBRARY") or _SONAME)
    except OSError as error:
        raise ShoalError(f"{error}. Install shoalBLAS, or set SHOAL_LIBRARY to {_SONAME}'s path") from None
    library.shoal_backend_name.restype = library.shoal_last_error.restype = ctypes.c_char_p
    return library


@functools.cache
def backend() -> str:
    """The back end that the loaded library was built for: "cuda", "hip" or "cpu"."""
    return str(_load().shoal_backend_name().decode())


def invoke(name: str, *arguments: object) -> None:
    """Calls a function that returns a status."""
    library = _load()
    if getattr(library, name)(*arguments):
        raise ShoalError(library.shoal_last_error().decode())


def _create_handle(device: int) -> ctypes.c_void_p:
    handle, current = ctypes.c_void_p(), ctypes.c_int()
    invoke("shoal_get_device", ctypes.byref(current))
    invoke("shoal_set_device", device)
    try:
        invoke("shoal_create_handle", ctypes.byref(handle))
    finally:
        invoke("shoal_set_device", current)
    # Sizes come from the arrays themselves, so no call need wait for them to be checked.
    invoke("shoal_set_size_check", handle, _SIZE_CHECK_DEFERRED)
    return handle


# Handles are never destroyed: a captured graph, an exit handler or a daemon thread may still need one.
_idle: dict[int, list[ctypes.c_void_p]] = {}


class _Lease:
    """A handle, for as long as a thread lives."""

    def __init__(self, device: int) -> None:
        idle = _idle.setdefault(device, [])
        try:
            self.handle = idle.pop()
        except IndexError:
            self.handle = _create_handle(device)
        weakref.finalize(self, idle.append, self.handle).atexit = False


class _Leases(threading.local):
    def __init__(self) -> None:
        self.by_device: dict[int, _Lease] = {}


_leases = _Leases()


def handle_for(device: int) -> ctypes.c_void_p:
    lease = _leases.by_device.get(device)
    if lease is None:
        lease = _leases.by_device[device] = _Lease(device)
    return lease.handle


def queue(name: str, arguments: list[object], device: int, stream: int, plan: object) -> None:
    """Queues a routine on the stream, with a batch plan or None."""
    handle = handle_for(device)
    invoke("shoal_set_stream", handle, ctypes.c_void_p(stream))
    if plan:
        invoke("shoal_set_batch_plan", handle, plan)
    try:
        invoke(name, handle, *arguments)
    finally:
        if plan:
            invoke("shoal_set_batch_plan", handle, None)
    if backend() == "cpu":  # a host array has no stream to wait on
        invoke("shoal_synchronize", handle)
