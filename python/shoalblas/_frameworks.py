"""What DLPack leaves to each array library: streams, allocation, and its own traps."""

from __future__ import annotations

import array
import functools
import sys
import types
from typing import Any

from ._errors import LayoutError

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

    def is_writable(self, source: Array) -> bool:
        return bool(source.flags.writeable)

    def stream(self, device: int) -> int:
        return 0

    def allocate(self, like: Array, shape: tuple[int, ...], zero: bool) -> Array:
        return (self.module.zeros if zero else self.module.empty)(shape, like.dtype)

    def upload(self, like: Array, table: array.array[int]) -> Array:
        """The table, on the device of `like`."""
        return self.module.asarray(memoryview(table))


class _CuPy(Framework):
    name = "CuPy"

    def export(self, name: str, source: Array) -> object:
        return source.__dlpack__(stream=-1)

    def is_writable(self, source: Array) -> bool:
        return True

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)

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

    def is_writable(self, source: Array) -> bool:
        return True

    def stream(self, device: int) -> int:
        return int(self.module.cuda.current_stream(device).cuda_stream)

    def allocate(self, like: Array, shape: tuple[int, ...], zero: bool) -> Array:
        return like.new_zeros(shape) if zero else like.new_empty(shape)

    def upload(self, like: Array, table: array.array[int]) -> Array:
        return self.module.frombuffer(table, dtype=self.module.uint8).to(like.device)


_FRAMEWORKS = [("numpy", "ndarray", Framework), ("cupy", "ndarray", _CuPy), ("torch", "Tensor", _PyTorch)]


@functools.cache
def framework_of(array_type: type) -> Framework | None:
    """Imports nothing: whoever holds an array has imported its library."""
    for module_name, class_name, framework in _FRAMEWORKS:
        module = sys.modules.get(module_name)
        if module and issubclass(array_type, getattr(module, class_name)):
            return framework(module)
    return None
