"""The C library, and a handle for each thread and device."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import pathlib
import threading
import weakref
from collections.abc import Callable, Iterator

from ._errors import ShoalError

_SONAME = "libshoal.so.1"
_SIZE_CHECK_DEFERRED = 1


@functools.cache
def _load() -> ctypes.CDLL:
    bundled = pathlib.Path(__file__).with_name(_SONAME)  # as in a wheel
    try:
        library = ctypes.CDLL(
            os.environ.get("SHOAL_LIBRARY") or (str(bundled) if bundled.exists() else _SONAME)
        )
    except OSError as error:
        raise ShoalError(f"{error}. Install shoalBLAS, or set SHOAL_LIBRARY to {_SONAME}'s path") from None
    library.shoal_backend_name.restype = library.shoal_last_error.restype = ctypes.c_char_p
    return library


@functools.cache
def backend() -> str:
    """The back end that the loaded library was built for: "cuda", "hip" or "cpu"."""
    return str(_load().shoal_backend_name().decode())


def function(name: str) -> Callable[..., int]:
    """One that returns a status."""
    try:
        found: Callable[..., int] = getattr(_load(), name)
    except AttributeError:
        raise ShoalError(f"{_load()._name} has no {name}: it is older than this package") from None
    return found


def last_error() -> ShoalError:
    return ShoalError(_load().shoal_last_error().decode())


def invoke(name: str, *arguments: object) -> None:
    if function(name)(*arguments):
        raise last_error()


@contextlib.contextmanager
def on_device(device: int) -> Iterator[None]:
    current = ctypes.c_int()
    invoke("shoal_get_device", ctypes.byref(current))
    invoke("shoal_set_device", device)
    try:
        yield
    finally:
        invoke("shoal_set_device", current)


class Handle:
    def __init__(self, device: int) -> None:
        self.pointer, self.device, self.stream = ctypes.c_void_p(), device, 0
        with on_device(device):
            invoke("shoal_create_handle", ctypes.byref(self.pointer))
        # Sizes come from the arrays themselves, so no call need wait for them to be checked.
        invoke("shoal_set_size_check", self.pointer, _SIZE_CHECK_DEFERRED)


# Handles are never destroyed: a captured graph, an exit handler or a daemon thread may still need one.
_idle: dict[int, list[Handle]] = {}


class _Lease:
    """A handle, for as long as a thread lives."""

    def __init__(self, device: int) -> None:
        idle = _idle.setdefault(device, [])
        try:
            self.handle = idle.pop()
        except IndexError:
            self.handle = Handle(device)
        weakref.finalize(self, idle.append, self.handle).atexit = False


class _Leases(threading.local):
    def __init__(self) -> None:
        self.by_device: dict[int, _Lease] = {}


_leases = _Leases()


def handle_for(device: int, stream: int) -> Handle:
    """This thread's, set to that stream."""
    lease = _leases.by_device.get(device)
    if lease is None:
        lease = _leases.by_device[device] = _Lease(device)
    handle = lease.handle
    if handle.stream != stream:
        invoke("shoal_set_stream", handle.pointer, ctypes.c_void_p(stream))
        handle.stream = stream
    return handle
