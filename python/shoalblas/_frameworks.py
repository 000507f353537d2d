"""What DLPack leaves to each array library: streams, allocation, and its own traps."""

from __future__ import annotations

import array
import contextlib
import functools
import sys
import types
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ._elements import Element
from ._errors import LayoutError
from ._keepers import CuPyKeeper, Keeper, PyTorchKeeper
from ._library import backend

Array = Any

_ALIGNMENT_BITS = 15


class Allocation(NamedTuple):
    """A new array, which is row-major unless its matrices are flipped."""

    element: Element
    shape: tuple[int, ...]
    flipped: bool = False
    zero: bool = False

    @property
    def strides(self) -> list[int]:
        axes = list(range(len(self.shape)))[::-1]
        if self.flipped:
            axes[:2] = axes[1], axes[0]
        strides, step = [0] * len(axes), 1
        for axis in axes:
            strides[axis] = step
            step *= max(self.shape[axis], 1)
        return strides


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

    def takes_directly(self, arrays: Iterable[Array]) -> bool:
        """Whether all are this library's, and a call may go by their addresses."""
        return all(framework_of(type(each)) is self for each in arrays)

    def describe(self, arrays: list[Array], key: list[object]) -> list[int]:
        """Returns the addresses, and adds to the key all else that a call depends on. Exports would take
        several times as long."""
        addresses = [self.address(each) for each in arrays]
        for each, address in zip(arrays, addresses):
            key += each.shape, each.strides, each.dtype, self._access(each), address & _ALIGNMENT_BITS
        return addresses

    def _access(self, source: Array) -> object:
        return source.flags.writeable

    def address(self, source: Array) -> int:
        return int(source.ctypes.data)

    def is_transforming(self) -> bool:
        """Whether a tracer or a transform is at work, which would not see a call that goes by addresses."""
        return False

    def find_read_only(self, sources: Iterable[Array]) -> int | None:
        """The place of the first that must not be written."""
        return next((i for i, source in enumerate(sources) if not source.flags.writeable), None)

    def note_writes(self, arrays: list[Array]) -> None:
        """Goes with each call that writes arrays of the caller's."""

    def tracked(self, arrays: Sequence[Array]) -> list[Array]:
        """Those that note_writes needs to hear of, when all are written."""
        return []

    def keeper(self, arrays: list[Array]) -> Keeper:
        return Keeper()

    def stream(self, device: int) -> int:
        return 0

    def is_capturing(self, device: int) -> bool:
        return False

    def on(self, device: int) -> contextlib.AbstractContextManager[object]:
        return contextlib.nullcontext()

    def allocator(self, device: int, wanted: Allocation) -> Callable[[], Array]:
        element, shape, flipped, zero = wanted
        stored = (*shape[:-2], shape[-1], shape[-2]) if flipped else shape
        make = self.module.zeros if zero else self.module.empty

        def allocate() -> Array:
            with self.on(device):
                result = make(stored, element.name)
            return result.swapaxes(-1, -2) if flipped else result

        return allocate

    def upload(self, device: int, table: array.array[int]) -> Array:
        """A copy on the device, which any stream may read at once."""
        return self.module.array(memoryview(table))

    def copy_triangle(self, source: Array, target: Array, upper: bool, clear: bool) -> None:
        """The target's other triangle is cleared, or else left alone."""
        if clear:
            target[...] = 0
        lower = self.module.tri(source.shape[-1], dtype=bool)
        self.module.copyto(target, source, where=lower.T if upper else lower)


class _CuPy(Framework):
    name = "CuPy"

    def export(self, name: str, source: Array) -> object:
        return source.__dlpack__(stream=-1)

    def _access(self, source: Array) -> object:
        return source.data.device_id

    def address(self, source: Array) -> int:
        return int(source.data.ptr)

    def find_read_only(self, sources: Iterable[Array]) -> int | None:
        return None

    def keeper(self, arrays: list[Array]) -> Keeper:
        return CuPyKeeper(self.module, arrays)

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)

    def is_capturing(self, device: int) -> bool:
        cuda = self.module.cuda
        return not cuda.runtime.is_hip and bool(cuda.get_current_stream(device).is_capturing())

    def on(self, device: int) -> contextlib.AbstractContextManager[object]:
        context: contextlib.AbstractContextManager[object] = self.module.cuda.Device(device)
        return context

    def upload(self, device: int, table: array.array[int]) -> Array:
        with self.on(device):
            copy = self.module.asarray(memoryview(table))
            self.module.cuda.get_current_stream().synchronize()
        return copy


class _PyTorch(Framework):
    name = "PyTorch"

    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self._is_on_host = backend() == "cpu"
        self._plain, self._forward_mode = (module.Tensor, module.nn.Parameter), module.autograd.forward_ad

    def _device(self, device: int) -> object:
        return self.module.device("cpu") if self._is_on_host else self.module.device("cuda", device)

    def export(self, name: str, source: Array) -> object:
        if source.is_neg() or source.is_conj():
            pending = "neg" if source.is_neg() else "conj"
            raise LayoutError(f"{name} has its {pending} bit set: pass {name}.resolve_{pending}()")
        return self.module.to_dlpack(source)

    def takes_directly(self, arrays: Iterable[Array]) -> bool:
        for each in arrays:
            if type(each) not in self._plain or (each.requires_grad and self.module.is_grad_enabled()):
                return False
        return not self.is_transforming()

    def is_transforming(self) -> bool:
        state = self.module._C
        return bool(
            state._len_torch_dispatch_stack()
            or state._are_functorch_transforms_active()
            or state._is_tracing()
            or self._forward_mode._current_level >= 0
            or (
                state._is_torch_function_mode_enabled()
                and self.module._ops._len_torch_dispatch_stack_pre_dispatch()
            )
        )

    def describe(self, arrays: list[Array], key: list[object]) -> list[int]:
        addresses = []
        for each in arrays:
            addresses.append(address := each.data_ptr())
            key += (
                each.shape,
                each.stride(),
                each.dtype,
                each.device,
                each.is_conj(),
                each.is_neg(),
                address & _ALIGNMENT_BITS,
            )
        return addresses

    def address(self, source: Array) -> int:
        address: int = source.data_ptr()
        return address

    def find_read_only(self, sources: Iterable[Array]) -> int | None:
        return None

    def note_writes(self, arrays: list[Array]) -> None:
        """So a backward pass that has saved one of them raises."""
        increment = self.module._C._increment_version
        try:
            increment(arrays)
        except TypeError:  # before PyTorch 2.5
            for each in arrays:
                increment(each)

    def tracked(self, arrays: Sequence[Array]) -> list[Array]:
        bases = (each if each._base is None else each._base for each in arrays)  # views share its version
        return list({id(each): each for each in bases}.values())

    def keeper(self, arrays: list[Array]) -> Keeper:
        return Keeper() if self._is_on_host else PyTorchKeeper(self.module, arrays)

    def stream(self, device: int) -> int:
        # torch.cuda.current_stream builds an object, which takes as long as the rest of a small call.
        return 0 if self._is_on_host else self.module._C._cuda_getCurrentRawStream(device)

    def is_capturing(self, device: int) -> bool:
        if self._is_on_host:
            return False
        with self.module.cuda.device(device):
            return bool(self.module.cuda.is_current_stream_capturing())

    def allocator(self, device: int, wanted: Allocation) -> Callable[[], Array]:
        options = {"dtype": getattr(self.module, wanted.element.name), "device": self._device(device)}
        allocate = functools.partial(self.module.empty_strided, wanted.shape, wanted.strides, **options)
        return (lambda: allocate().zero_()) if wanted.zero else allocate

    def upload(self, device: int, table: array.array[int]) -> Array:
        return self.module.frombuffer(table, dtype=self.module.uint8).to(self._device(device), copy=True)

    def copy_triangle(self, source: Array, target: Array, upper: bool, clear: bool) -> None:
        if target.stride(-1) != 1:  # PyTorch's kernels run along rows
            source, target, upper = source.mT, target.mT, not upper
        triangle = self.module.triu if upper else self.module.tril
        if clear:
            triangle(source, out=target)
        else:
            mask = triangle(source.new_ones(source.shape[-2:], dtype=self.module.bool))
            self.module.where(mask, source, target, out=target)


_MASKED = [("numpy.ma", "MaskedArray"), ("torch.masked", "MaskedTensor")]
_FRAMEWORKS = {"numpy": ("ndarray", Framework), "cupy": ("ndarray", _CuPy), "torch": ("Tensor", _PyTorch)}


def _derives_from(array_type: type, module_name: str, class_name: str) -> bool:
    """Imports nothing: whoever holds an array has imported its library."""
    return issubclass(array_type, getattr(sys.modules.get(module_name), class_name, ()))


def is_masked(array_type: type) -> bool:
    return any(_derives_from(array_type, *names) for names in _MASKED)


@functools.cache
def _framework(module_name: str) -> Framework:
    return _FRAMEWORKS[module_name][1](sys.modules[module_name])


def _framework_of(array_type: type) -> Framework | None:
    """None for a masked array too."""
    for module_name, (class_name, _) in _FRAMEWORKS.items():
        if _derives_from(array_type, module_name, class_name) and not is_masked(array_type):
            return _framework(module_name)
    return None


framework_of: Callable[[type], Framework | None] = functools.cache(_framework_of)


def framework_for(name: str, source: Array) -> Framework:
    if framework := framework_of(type(source)):
        return framework
    if is_masked(type(source)):
        raise TypeError(f"{name} is a masked array, whose mask would be lost: pass its filled values")
    raise TypeError(f"{name} is a {type(source).__name__}, not a NumPy, PyTorch, CuPy or other DLPack array")


def check_same_framework(name: str, one: Framework, other_name: str, other: Framework) -> None:
    """One call has one stream."""
    if one is not other:
        raise TypeError(f"{name} is from {one.name}, but {other_name} from {other.name}")
