"""Each operation's backward pass, in operations that can be differentiated again.

A function takes which tensors need a gradient, the result's gradient g, what was saved, and the options.
An element that a routine does not read gets 0. Autograd sums over broadcast dimensions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

Tensor = Any
Needs = Sequence[bool]
Gradients = tuple[Tensor, ...]

ops = torch.ops.shoalblas


def _op(matrix: Tensor, trans: str) -> Tensor:
    """It also turns the gradient of op(matrix) into that of the matrix."""
    return matrix if trans == "N" else matrix.mT if trans == "T" else matrix.mH


def _adjoint(matrix: Tensor, trans: str) -> tuple[Tensor, str]:
    """op(matrix)^H, as a matrix and an operation."""
    return (matrix.conj(), "N") if trans == "T" else (matrix, "C" if trans == "N" else "N")


def _conjugate(alpha: complex) -> complex:
    return alpha.conjugate() if isinstance(alpha, complex) else alpha


def _triangle(matrix: Tensor, upper: bool, strict: bool = False) -> Tensor:
    return matrix.triu(int(strict)) if upper else matrix.tril(-int(strict))


def _half_triangle(like: Tensor, upper: bool) -> Tensor:
    """Weights: 1 in the triangle, and 1/2 on the diagonal."""
    weights = torch.ones(like.shape[-2:], dtype=like.dtype, device=like.device)
    return (_triangle(weights, upper) + _triangle(weights, upper, strict=True)) / 2


def _fold(whole: Tensor, upper: bool, trans: str) -> Tensor:
    """From the gradient of a symmetric ("T") or Hermitian ("C") matrix, that of its stored triangle."""
    return (whole + _op(whole, trans)) * _half_triangle(whole, upper)


def _outer(g: Tensor, other: Tensor, side: str, alpha: complex) -> Tensor:
    """The gradient of a matrix that multiplies `other` from that side, times alpha."""
    return ops.gemm(g, other, "N", "C", alpha) if side == "left" else ops.gemm(other, g, "C", "N", alpha)


def gemm(
    needs: Needs, g: Tensor, a: Tensor, b: Tensor, trans_a: str, trans_b: str, alpha: complex
) -> Gradients:
    (a, op_a), (b, op_b), alpha = _adjoint(a, trans_a), _adjoint(b, trans_b), _conjugate(alpha)
    return (
        _op(ops.gemm(g, b, "N", op_b, alpha), trans_a) if needs[0] else None,
        _op(ops.gemm(a, g, op_a, "N", alpha), trans_b) if needs[1] else None,
    )


def gemv(needs: Needs, g: Tensor, a: Tensor, x: Tensor, trans: str, alpha: complex) -> Gradients:
    (a, op_a), alpha = _adjoint(a, trans), _conjugate(alpha)
    return (
        _op(ops.ger(g, x.conj(), False, alpha), trans) if needs[0] else None,
        ops.gemv(a, g, op_a, alpha) if needs[1] else None,
    )


def ger(needs: Needs, g: Tensor, x: Tensor, y: Tensor, conj: bool, alpha: complex) -> Gradients:
    g_x = ops.gemv(g, y if conj else y.conj(), "N", _conjugate(alpha)) if needs[0] else None
    if not needs[1]:
        return g_x, None
    return g_x, ops.gemv(g, x, "C", alpha) if conj else ops.gemv(g, x.conj(), "T", _conjugate(alpha))


def trsm(
    needs: Needs,
    g: Tensor,
    a: Tensor,
    x: Tensor,
    upper: bool,
    side: str,
    trans: str,
    unit: bool,
    alpha: complex,
) -> Gradients:
    a, op_a = _adjoint(a, trans)
    y = ops.trsm(a, g, upper, side, op_a, unit, 1)
    g_a = _triangle(_op(_outer(y, x, side, -1), trans), upper, unit) if needs[0] else None
    return g_a, y if alpha == 1 else y * _conjugate(alpha)


def trmm(
    needs: Needs,
    g: Tensor,
    a: Tensor,
    b: Tensor,
    upper: bool,
    side: str,
    trans: str,
    unit: bool,
    alpha: complex,
) -> Gradients:
    (a, op_a), alpha = _adjoint(a, trans), _conjugate(alpha)
    return (
        _triangle(_op(_outer(g, b, side, alpha), trans), upper, unit) if needs[0] else None,
        ops.trmm(a, g, upper, side, op_a, unit, alpha) if needs[1] else None,
    )


def trtri(_: Needs, g: Tensor, inverse: Tensor, upper: bool, unit: bool) -> Gradients:
    g = ops.trmm(inverse, _triangle(g, upper), upper, "left", "C", unit, -1)
    return (_triangle(ops.trmm(inverse, g, upper, "right", "C", unit, 1), upper, unit),)


def symm(needs: Needs, g: Tensor, a: Tensor, b: Tensor, upper: bool, side: str, alpha: complex) -> Gradients:
    return (
        _fold(_outer(g, b, side, _conjugate(alpha)), upper, "T") if needs[0] else None,
        ops.symm(a.conj(), g, upper, side, _conjugate(alpha)) if needs[1] else None,
    )


def hemm(needs: Needs, g: Tensor, a: Tensor, b: Tensor, upper: bool, side: str, alpha: complex) -> Gradients:
    return (
        _fold(_outer(g, b, side, _conjugate(alpha)), upper, "C") if needs[0] else None,
        ops.hemm(a, g, upper, side, _conjugate(alpha)) if needs[1] else None,
    )


def syrk(_: Needs, g: Tensor, a: Tensor, upper: bool, trans: str, alpha: complex) -> Gradients:
    g = _triangle(g, upper)
    return (_op(ops.gemm(g + g.mT, a.conj(), "N", trans, _conjugate(alpha)), trans),)


def herk(_: Needs, g: Tensor, a: Tensor, upper: bool, trans: str, alpha: complex) -> Gradients:
    g = _triangle(g, upper)
    return (_op(ops.gemm(g + g.mH, a, "N", trans, alpha), trans),)


def potrf(_: Needs, g: Tensor, factor: Tensor, upper: bool, __: bool) -> Gradients:
    """With A = L L^H, dL = L W(L^-1 dA L^-H), where W weighs by the half triangle."""
    near, far = ("right", "left") if upper else ("left", "right")
    g = ops.trmm(factor, g, upper, near, "C", False, 1) * _half_triangle(factor, upper)
    g = ops.trsm(factor, g, upper, near, "C", False, 1)
    return (_fold(ops.trsm(factor, g, upper, far, "N", False, 1), upper, "C"),)


def potrs(needs: Needs, g: Tensor, factor: Tensor, x: Tensor, upper: bool) -> Gradients:
    y = ops.potrs(factor, g, upper)
    if not needs[0]:
        return None, y
    # The gradient of A plus its adjoint is -[Y X] [X Y]^H, and the factor is applied to one of those.
    near, far = torch.cat([y, x], -1), torch.cat([x, y], -1)
    if upper:
        near = ops.trmm(factor, near, True, "left", "N", False, 1)
    else:
        far = ops.trmm(factor, far, False, "left", "C", False, 1)
    return _triangle(_outer(near, far, "left", -1), upper), y


def _permutation(lu: Tensor, pivots: Tensor) -> Tensor:
    """P, where A = P L U."""
    batch = torch.broadcast_shapes(lu.shape[:-2], pivots.shape[:-1])
    lu, pivots = lu.detach().expand(*batch, -1, -1), pivots.expand(*batch, -1).contiguous()
    return torch.lu_unpack(lu, pivots, unpack_data=False)[0]


def getrf(_: Needs, g: Tensor, lu: Tensor, pivots: Tensor, __: bool) -> Gradients:
    """The rows below the leading square are A U^-1, and the columns beside it L^-1 A."""
    m, n = lu.shape[-2:]
    k = min(m, n)
    square, g_square, rest = lu[..., :k, :k], g[..., :k, :k], []
    if m > n:
        rest = [ops.trsm(square, g[..., k:, :], True, "right", "C", False, 1)]
        g_square = g_square - ops.gemm(lu[..., k:, :], rest[0], "C", "N", 1).triu()
    elif m < n:
        rest = [ops.trsm(square, g[..., k:], False, "left", "C", True, 1)]
        g_square = g_square - ops.gemm(rest[0], lu[..., k:], "N", "C", 1).tril(-1)
    lower = ops.trmm(square, g_square, False, "left", "C", True, 1).tril(-1)
    upper = ops.trmm(square, g_square, True, "right", "C", False, 1).triu()
    g_square = ops.trsm(square, lower + upper, False, "left", "C", True, 1)
    g_square = ops.trsm(square, g_square, True, "right", "C", False, 1)
    whole = torch.cat([g_square, *rest], -2 if m > n else -1)
    return (ops.gemm(_permutation(lu, pivots), whole, "N", "N", 1),)


def _of_factors(g_a: Tensor, lu: Tensor, pivots: Tensor) -> Tensor:
    """From the gradient of A = P L U, that of the matrix that holds L and U."""
    g = ops.gemm(_permutation(lu, pivots), g_a, "T", "N", 1)
    g_lower = ops.trmm(lu, g, True, "right", "C", False, 1).tril(-1)
    return g_lower + ops.trmm(lu, g, False, "left", "C", True, 1).triu()


def getrs(needs: Needs, g: Tensor, lu: Tensor, pivots: Tensor, x: Tensor, trans: str) -> Gradients:
    adjoint, op_a = _adjoint(lu, trans)
    y = ops.getrs(adjoint, pivots, g, op_a)
    return _of_factors(_op(_outer(y, x, "left", -1), trans), lu, pivots) if needs[0] else None, None, y


def getri(_: Needs, g: Tensor, lu: Tensor, pivots: Tensor, inverse: Tensor, __: bool) -> Gradients:
    return _of_factors(_outer(ops.gemm(inverse, g, "C", "N", 1), inverse, "left", -1), lu, pivots), None


def solve(needs: Needs, g: Tensor, a: Tensor, x: Tensor, _: bool) -> Gradients:
    y = ops.solve(a.mH, g, False)
    return _outer(y, x, "left", -1) if needs[0] else None, y
