"""What DLPack leaves to each array library: streams, allocation, and its own traps."""

from __future__ import annotations

import array
import functools
import sys
import types
from collections.abc import Iterable
from typing import Any

from ._errors import LayoutError
from ._keepers import CuPyKeeper, Keeper, PyTorchKeeper
from ._library import backend

Array = Any


class Framework:
    """NumPy's conventions, which the others adapt."""

    name = "NumPy"

    def __init__(self, module: Any) -> None:
        self.module = module

    def export(self, name: str, source: Array) -> object:
        """A DLPack capsule. Making it must not wait for any stream."""
        if not source.flags.writeable:  # an unversioned capsule cannot say so, and NumPy refuses to make one
            interface = source.__array_interface__ | {"data": (source.ctypes.data, False)}
            source = self.module.asarray(types.SimpleNamespace(__array_interface__=interface, base=source))
        return source.__dlpack__()

    def find_read_only(self, sources: Iterable[Array]) -> int | None:
        """The place of the first that must not be written."""
        return next((i for i, source in enumerate(sources) if not source.flags.writeable), None)

    def keeper(self, arrays: list[Array]) -> Keeper:
        return Keeper()

    def stream(self, device: int) -> int:
        return 0

    def is_capturing(self, device: int) -> bool:
        return False

    def allocate(self, like: Array, shape: tuple[int, ...], zero: bool) -> Array:
        return (self.module.zeros if zero else self.module.empty)(shape, like.dtype)

    def upload(self, like: Array, table: array.array[int]) -> Array:
        """The table, on the device of `like`."""
        return self.module.asarray(memoryview(table))


class _CuPy(Framework):
    name = "CuPy"

    def export(self, name: str, source: Array) -> object:
        return source.__dlpack__(stream=-1)

    def find_read_only(self, sources: Iterable[Array]) -> int | None:
        return None

    def keeper(self, arrays: list[Array]) -> Keeper:
        return CuPyKeeper(self.module, arrays)

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)

    def is_capturing(self, device: int) -> bool:
        cuda = self.module.cuda
        return not cuda.runtime.is_hip and bool(cuda.get_current_stream(device).is_capturing())

    def allocate(self, like: Array, shape: tuple[int, ...], zero: bool) -> Array:
        with like.device:
            return super().allocate(like, shape, zero)

    def upload(self, like: Array, table: array.array[int]) -> Array:
        with like.device:
            return super().upload(like, table)


class _PyTorch(Framework):
    name = "PyTorch"

    def export(self, name: str, source: Array) -> object:
        if source.is_neg() or source.is_conj():
            pending = "neg" if source.is_neg() else "conj"
            raise LayoutError(f"{name} has its {pending} bit set: pass {name}.resolve_{pending}()")
        if source.requires_grad and self.module.is_grad_enabled():
            raise ValueError(f"{name} requires grad, which shoalblas does not track: pass {name}.detach()")
        return self.module.to_dlpack(source)

    def find_read_only(self, sources: Iterable[Array]) -> int | None:
        return None

    def keeper(self, arrays: list[Array]) -> Keeper:
        return PyTorchKeeper(self.module, arrays) if arrays[0].is_cuda else Keeper()

    def stream(self, device: int) -> int:
        return int(self.module.cuda.current_stream(device).cuda_stream)

    def is_capturing(self, device: int) -> bool:
        return backend() != "cpu" and bool(self.module.cuda.is_current_stream_capturing())

    def allocate(self, like: Array, shape: tuple[int, ...], zero: bool) -> Array:
        return like.new_zeros(shape) if zero else like.new_empty(shape)

    def upload(self, like: Array, table: array.array[int]) -> Array:
        return self.module.frombuffer(table, dtype=self.module.uint8).to(like.device)


_MASKED = [("numpy.ma", "MaskedArray"), ("torch.masked", "MaskedTensor")]
_FRAMEWORKS = [("numpy", "ndarray", Framework), ("cupy", "ndarray", _CuPy), ("torch", "Tensor", _PyTorch)]


def _derives_from(array_type: type, module_name: str, class_name: str) -> bool:
    """Imports nothing: whoever holds an array has imported its library."""
    return issubclass(array_type, getattr(sys.modules.get(module_name), class_name, ()))


def is_masked(array_type: type) -> bool:
    return any(_derives_from(array_type, *names) for names in _MASKED)


@functools.cache
def framework_of(array_type: type) -> Framework | None:
    """None for a masked array too."""
    for module_name, class_name, framework in _FRAMEWORKS:
        if _derives_from(array_type, module_name, class_name) and not is_masked(array_type):
            return framework(sys.modules[module_name])
    return None
