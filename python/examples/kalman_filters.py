"""Runs a bank of Kalman filters, each with its own model: x' = F x + noise(Q), and z = H x + noise(R)."""

from __future__ import annotations

from collections.abc import Callable

import torch
from comparison import DEVICE, compare, read_sizes
from shoalblas import gemm, potrf, trsm
from torch import Tensor

Model = tuple[Tensor, Tensor, Tensor, Tensor]
Estimate = tuple[Tensor, Tensor]  # the state x, and its covariance P


def step(model: Model, x: Tensor, p: Tensor, z: Tensor) -> Estimate:
    """Predicts, and then updates. With L L^T = H P H^T + R and W = L^-1 H P, the gain is W^T L^-1."""
    f, q, h, r = model
    x, p = gemm(f, x), gemm(gemm(f, p), f, trans_b="T", beta=1, out=q.clone())
    hp = gemm(h, p)
    s = gemm(hp, h, trans_b="T", beta=1, out=r.clone())
    factor, _ = potrf(s, upper=False, out=s)
    w = trsm(factor, hp, upper=False, out=hp)
    innovation = trsm(factor, gemm(h, x, alpha=-1, beta=1, out=z.clone()), upper=False)
    return gemm(w, innovation, trans_a="T", beta=1, out=x), gemm(w, w, trans_a="T", alpha=-1, beta=1, out=p)


def plain_step(model: Model, x: Tensor, p: Tensor, z: Tensor) -> Estimate:
    f, q, h, r = model
    x, p = f @ x, torch.baddbmm(q, f @ p, f.mT)
    hp = h @ p
    factor, _ = torch.linalg.cholesky_ex(torch.baddbmm(r, hp, h.mT))
    w = torch.linalg.solve_triangular(factor, hp, upper=False)
    innovation = torch.linalg.solve_triangular(factor, torch.baddbmm(z, h, x, alpha=-1), upper=False)
    return x.baddbmm_(w.mT, innovation), p.baddbmm_(w.mT, w, alpha=-1)


def main() -> None:
    sizes = read_sizes(__doc__, count=65536, states=16, sensors=8, steps=10)
    count, n, m = sizes.count, sizes.states, sizes.sensors
    torch.manual_seed(1)

    def normal(rows: int, columns: int) -> Tensor:
        return torch.randn(count, rows, columns, device=DEVICE)

    def identity(order: int) -> Tensor:
        return torch.eye(order, device=DEVICE).repeat(count, 1, 1)

    f, h = 0.9 * identity(n) + normal(n, n) / (4 * n), normal(m, n) / n**0.5
    model, truth, readings = (f, 0.01 * identity(n), h, 0.04 * identity(m)), normal(n, 1), []
    for _ in range(sizes.steps):
        truth = f @ truth + 0.1 * normal(n, 1)
        readings.append(h @ truth + 0.2 * normal(m, 1))
    prior = torch.zeros_like(truth), identity(n)

    def run(step: Callable[[Model, Tensor, Tensor, Tensor], Estimate]) -> Estimate:
        estimate = prior
        for z in readings:
            estimate = step(model, *estimate, z)
        return estimate

    x, p = run(step)
    error, predicted = (x - truth).square().mean(), p.diagonal(dim1=1, dim2=2).mean()
    print(f"mean squared error {error:.3f}, where the filters expect {predicted:.3f}")
    what = f"{sizes.steps} steps of {count} filters with {n} states and {m} sensors"
    compare(what, lambda: run(step), lambda: run(plain_step))


if __name__ == "__main__":
    main()
