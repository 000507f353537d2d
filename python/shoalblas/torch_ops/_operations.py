"""What PyTorch has to know of each routine. An operation takes the routine's tensors, its options and alpha.
It has no `out` and no beta, and its b is a matrix."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .. import _blas, _lapack
from .._matrices import Order
from .._run_arrays import Translate
from . import _gradients as gradients


class Operation(NamedTuple):
    translate: Translate
    ranks: dict[str, int]  # of each tensor, without its batch dimensions
    options: dict[str, str]  # and their types, in the order that the translation takes them
    dimensions: Callable[..., Any]  # of the result, from all the arguments
    order: Order | str  # of the result, or the tensor whose order it has
    backward: Callable[..., Any]
    saves: tuple[str, ...]  # for the backward pass
    also_returns: tuple[str, ...] = ()
    writes_a_triangle: bool = False

    @property
    def name(self) -> str:
        return self.translate.__name__


def _operated(matrix: Any, trans: str) -> Any:
    return matrix.shape[-2:] if trans == "N" else matrix.shape[-2:][::-1]


def _like(position: int) -> Callable[..., Any]:
    return lambda *arguments: arguments[position].shape[-2:]


def _of_gemm(a: Any, b: Any, trans_a: str, trans_b: str, _: complex) -> Any:
    return _operated(a, trans_a)[0], _operated(b, trans_b)[1]


def _of_gemv(a: Any, _: Any, trans: str, __: complex) -> Any:
    return _operated(a, trans)[:1]


def _of_ger(x: Any, y: Any, *_: object) -> Any:
    return x.shape[-1], y.shape[-1]


def _of_syrk(a: Any, _: bool, trans: str, __: complex) -> Any:
    return (_operated(a, trans)[0],) * 2


_ROW, _COLUMN = Order.ROW_MAJOR, Order.COLUMN_MAJOR
_A, _AB, _LU = {"a": 2}, {"a": 2, "b": 2}, {"lu": 2, "pivots": 1}
_UPPER, _UNIT, _CHECK = {"upper": "bool"}, {"unit": "bool"}, {"check": "bool"}
_SIDE, _TRANS, _ALPHA = {"side": "str"}, {"trans": "str"}, {"alpha": "Scalar"}
_TRSM, _SYMM, _SYRK = (
    _UPPER | _SIDE | _TRANS | _UNIT | _ALPHA,
    _UPPER | _SIDE | _ALPHA,
    _UPPER | _TRANS | _ALPHA,
)
_GEMM, _GER = {"trans_a": "str", "trans_b": "str"} | _ALPHA, {"conj": "bool"} | _ALPHA

_OPERATIONS = (
    Operation(_blas.trsm, _AB, _TRSM, _like(1), "b", gradients.trsm, ("a", "result")),
    Operation(_blas.trmm, _AB, _TRSM, _like(1), "b", gradients.trmm, ("a", "b")),
    Operation(_blas.trtri, _A, _UPPER | _UNIT, _like(0), "a", gradients.trtri, ("result",), (), True),
    Operation(_blas.gemv, _A | {"x": 1}, _TRANS | _ALPHA, _of_gemv, _ROW, gradients.gemv, ("a", "x")),
    Operation(_blas.ger, {"x": 1, "y": 1}, _GER, _of_ger, _ROW, gradients.ger, ("x", "y")),
    Operation(_blas.gemm, _AB, _GEMM, _of_gemm, _ROW, gradients.gemm, ("a", "b")),
    Operation(_blas.symm, _AB, _SYMM, _like(1), "b", gradients.symm, ("a", "b")),
    Operation(_blas.hemm, _AB, _SYMM, _like(1), "b", gradients.hemm, ("a", "b")),
    Operation(_blas.syrk, _A, _SYRK, _of_syrk, "a", gradients.syrk, ("a",), (), True),
    Operation(_blas.herk, _A, _SYRK, _of_syrk, "a", gradients.herk, ("a",), (), True),
    Operation(
        _lapack.potrf, _A, _UPPER | _CHECK, _like(0), "a", gradients.potrf, ("result",), ("info",), True
    ),
    Operation(
        _lapack.potrs, {"factor": 2, "b": 2}, _UPPER, _like(1), "b", gradients.potrs, ("factor", "result")
    ),
    Operation(
        _lapack.getrf,
        _A,
        _CHECK,
        _like(0),
        _COLUMN,
        gradients.getrf,
        ("result", "pivots"),
        ("pivots", "info"),
    ),
    Operation(_lapack.getrs, _LU | {"b": 2}, _TRANS, _like(2), _COLUMN, gradients.getrs, (*_LU, "result")),
    Operation(_lapack.getri, _LU, _CHECK, _like(0), _COLUMN, gradients.getri, (*_LU, "result"), ("info",)),
    Operation(_lapack.solve, _AB, _CHECK, _like(1), _COLUMN, gradients.solve, ("a", "result")),
)
OPERATIONS = {each.name: each for each in _OPERATIONS}
