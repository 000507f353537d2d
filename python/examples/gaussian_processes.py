"""Trains a batch of Gaussian processes, each with its own length scale, noise and amplitude."""

from __future__ import annotations

from collections.abc import Callable

import shoalblas
import torch
from comparison import DEVICE, compare, read_sizes
from torch import Tensor

Whiten = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


def whiten(covariance: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """The Cholesky factor L, and L^-1 y."""
    factor, _ = shoalblas.potrf(covariance, upper=False)
    return factor, shoalblas.trsm(factor, y, upper=False)


def plain_whiten(covariance: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    factor, _ = torch.linalg.cholesky_ex(covariance)
    return factor, torch.linalg.solve_triangular(factor, y, upper=False)


def step(whiten: Whiten, logs: Tensor, squared_distances: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """Each process's negative log likelihood for a point, less a constant, and the gradient of that.

    The covariance is amplitude^2 (exp(-distance^2 / (2 length^2)) + noise^2 I).
    """
    length, noise, amplitude = logs.exp()
    correlation = torch.exp(squared_distances * (-0.5 / length**2)[:, None, None])
    factor, white = whiten(correlation + torch.diag_embed((noise**2)[:, None].expand(y.shape[:2])), y)
    misfit = white.square().mean((1, 2)) / (2 * amplitude**2)
    losses = misfit + factor.diagonal(dim1=1, dim2=2).log().mean(1) + amplitude.log()
    return losses.detach(), torch.autograd.grad(losses.sum(), logs)[0]


def main() -> None:
    sizes = read_sizes(__doc__, count=4096, points=128)
    torch.manual_seed(1)
    x = 10 * torch.rand(sizes.count, sizes.points, 1, device=DEVICE)
    y = torch.sin(x * (1 + torch.rand(sizes.count, 1, 1, device=DEVICE))) + 0.3 * torch.randn_like(x)
    logs = torch.zeros(3, sizes.count, device=DEVICE, requires_grad=True)
    data = logs, (x - x.mT).square(), y

    optimizer = torch.optim.Adam([logs], lr=0.05)
    for iteration in range(21):
        losses, logs.grad = step(whiten, *data)
        optimizer.step()
        if iteration % 10 == 0:
            print(f"step {iteration}: mean loss {losses.mean():.3f}")
    what = f"The losses and gradients of {sizes.count} processes with {sizes.points} points"
    compare(what, lambda: step(whiten, *data), lambda: step(plain_whiten, *data))


if __name__ == "__main__":
    main()
