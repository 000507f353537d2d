"""Inputs from any other library that exports DLPack. It says nothing of streams or allocation, so they are
viewed as arrays of a library that this package knows."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Iterable
from typing import Any

from ._errors import DeviceError
from ._frameworks import Array, framework_of, is_masked
from ._library import backend


def is_foreign(source: Array) -> bool:
    kind = type(source)
    return not framework_of(kind) and hasattr(kind, "__dlpack__") and not is_masked(kind)


def _host_library(companions: Iterable[Array]) -> Any:
    for each in companions:
        if framework := framework_of(type(each)):
            return framework.module
    names = ["numpy", "torch"] if backend() == "cpu" else ["cupy", "torch"]
    for name in sorted(names, key=lambda name: name != "numpy" and name not in sys.modules):
        if importlib.util.find_spec(name):
            return importlib.import_module(name)
    raise TypeError(f"arrays of another library need {' or '.join(names)} to hold the result")


def adopt(name: str, source: Array, companions: Iterable[Array]) -> Array:
    """A view in the library of the call's other arrays, or `source` if that is not foreign."""
    if not is_foreign(source):
        return source
    library = _host_library(companions)
    try:
        return library.from_dlpack(source)
    except (BufferError, RuntimeError) as error:
        raise DeviceError(f"{library.__name__} cannot view {name} through DLPack: {error}") from None
