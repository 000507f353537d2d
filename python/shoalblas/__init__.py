"""shoalBLAS on NumPy, PyTorch and CuPy arrays, without copies and on their current stream."""

from ._errors import DeviceError, LayoutError, ShapeError, ShoalError
from ._library import backend
from ._operands import Batch
from ._routines import gemv, ger, trmm, trsm, trtri

__all__ = [
    "Batch",
    "DeviceError",
    "LayoutError",
    "ShapeError",
    "ShoalError",
    "backend",
    "gemv",
    "ger",
    "trmm",
    "trsm",
    "trtri",
]
