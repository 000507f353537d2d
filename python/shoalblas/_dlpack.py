"""Reads where an array lies, and what it holds, from its DLPack capsule."""

from __future__ import annotations

import ctypes
from typing import NamedTuple

from ._elements import NUMBERS, PIVOT, Element
from ._errors import DeviceError, LayoutError
from ._frameworks import Array, Framework, framework_for
from ._library import backend

_ELEMENTS = {(each.dlpack_code, 8 * each.size): each for each in (*NUMBERS, PIVOT)}
# By DLPack's device type. Pinned memory counts as the host's, and managed memory as the device's.
_BACKENDS = {1: "cpu", 2: "cuda", 3: "cpu", 10: "hip", 11: "cpu", 13: "cuda"}


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class View(NamedTuple):
    """An array as the library sees it. Strides count elements."""

    source: Array
    framework: Framework
    device: int
    element: Element
    address: int
    shape: list[int]
    strides: list[int]


def _strides(tensor: _DLTensor, shape: list[int], size: int) -> list[int]:
    if not tensor.strides:  # DLPack's word for a compact row-major array
        strides = [1] * len(shape)
        for axis in range(len(shape) - 1, 0, -1):
            strides[axis - 1] = strides[axis] * shape[axis]
        return strides
    # CuPy divides a byte stride as if it were unsigned, so a negative one arrives short of `wrap`.
    wrap = 2**64 // size
    return [stride - wrap if stride > wrap // 2 else stride for stride in tensor.strides[: len(shape)]]


def _bad_type(name: str, source: Array) -> TypeError:
    wanted = PIVOT.name if name.startswith("pivots") else "float32, float64, complex64 or complex128"
    return TypeError(f"{name} has dtype {source.dtype}, not {wanted}")


def view(name: str, source: Array) -> View:
    framework = framework_for(name, source)
    try:
        capsule = framework.export(name, source)
    except (BufferError, RuntimeError) as error:
        if str(source.dtype).removeprefix("torch.") not in (known.name for known in _ELEMENTS.values()):
            raise _bad_type(name, source) from None
        raise LayoutError(f"{name} cannot be exported through DLPack: {error}") from None
    # The capsule is never marked as used, so it releases the export when this function returns.
    tensor = _DLTensor.from_address(_capsule_pointer(capsule, b"dltensor"))
    element = _ELEMENTS.get((tensor.code, tensor.bits))
    if element is None:
        raise _bad_type(name, source)
    place = _BACKENDS.get(tensor.device_type, "an unknown device")
    if place != backend():
        raise DeviceError(f"{name} is on {place}, but the loaded library was built for {backend()}")
    address = tensor.data + tensor.byte_offset
    if address % element.size:
        raise LayoutError(f"{name} is not aligned to {element.size} bytes, as {element.name} must be")
    shape = tensor.shape[: tensor.ndim] if tensor.ndim else []
    strides = _strides(tensor, shape, element.size)
    return View(source, framework, tensor.device_id, element, address, shape, strides)
