"""shoalBLAS on NumPy, PyTorch and CuPy arrays, where they lie and on their current stream."""

from ._batch import Batch
from ._errors import DeviceError, LayoutError, LinAlgError, ShapeError, ShoalError
from ._library import backend
from ._routines import (
    gemm,
    gemv,
    ger,
    getrf,
    getri,
    getrs,
    hemm,
    herk,
    potrf,
    potrs,
    solve,
    symm,
    syrk,
    trmm,
    trsm,
    trtri,
)

__all__ = [
    "Batch",
    "DeviceError",
    "LayoutError",
    "LinAlgError",
    "ShapeError",
    "ShoalError",
    "backend",
    "gemm",
    "gemv",
    "ger",
    "getrf",
    "getri",
    "getrs",
    "hemm",
    "herk",
    "potrf",
    "potrs",
    "solve",
    "symm",
    "syrk",
    "trmm",
    "trsm",
    "trtri",
]
