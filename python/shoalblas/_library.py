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


class _Handle:
    def __init__(self, device: int) -> None:
        self.pointer = ctypes.c_void_p()
        current = ctypes.c_int()
        invoke("shoal_get_device", ctypes.byref(current))
        invoke("shoal_set_device", device)
        try:
            invoke("shoal_create_handle", ctypes.byref(self.pointer))
        finally:
            invoke("shoal_set_device", current)
        weakref.finalize(self, _load().shoal_destroy_handle, self.pointer)
        # Sizes come from the arrays themselves, so no call need wait for them to be checked.
        invoke("shoal_set_size_check", self.pointer, _SIZE_CHECK_DEFERRED)


class _Handles(threading.local):
    def __init__(self) -> None:
        self.by_device: dict[int, _Handle] = {}


_handles = _Handles()


def queue(name: str, arguments: list[object], device: int, stream: int) -> None:
    """Queues a routine on the stream."""
    handle = _handles.by_device.get(device)
    if handle is None:
        handle = _handles.by_device[device] = _Handle(device)
    invoke("shoal_set_stream", handle.pointer, ctypes.c_void_p(stream))
    invoke(name, handle.pointer, *arguments)
    if backend() == "cpu":  # a host array has no stream to wait on
        invoke("shoal_synchronize", handle.pointer)
