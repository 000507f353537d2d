"""Times shoalblas.trsm beside torch.linalg.solve_triangular on a GPU, and prints a Markdown table."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from typing import Any

import shoalblas
import torch

# (batch, order, right-hand sides)
UNIFORM = [
    (1, 32, 32),
    (10000, 16, 16),
    (10000, 32, 32),
    (2000, 64, 64),
    (500, 128, 128),
    (100, 512, 512),
    (1, 4096, 4096),
]
MIXED_COUNT, MIXED_ORDERS, MIXED_COLUMNS = 2000, (4, 129), 16


def microseconds(call: Callable[[], object], repeats: int) -> float:
    """The wall time of a call among several in a row: the median of five rounds, after one to warm up."""
    rounds = []
    for _ in range(6):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        torch.cuda.synchronize()
        rounds.append((time.perf_counter() - start) / repeats * 1e6)
    return statistics.median(rounds[1:])


def system(dtype: Any, order: int, columns: int, *batch: int) -> tuple[Any, Any]:
    a = torch.rand(*batch, order, order, dtype=dtype, device="cuda") / order + torch.eye(order, device="cuda")
    return a, torch.rand(*batch, order, columns, dtype=dtype, device="cuda")


def report(case: str, ours: Callable[[], Any], theirs: Callable[[], Any], repeats: int) -> None:
    torch.testing.assert_close(ours()[-1], theirs()[-1], rtol=1e-4, atol=1e-4)
    our_time, their_time = microseconds(ours, repeats), microseconds(theirs, repeats)
    print(f"| {case} | {our_time:.0f} | {their_time:.0f} | {their_time / our_time:.2f} |")


def uniform(dtype: str, batch: int, order: int, columns: int) -> None:
    a, b = system(getattr(torch, dtype), order, columns, batch)
    report(
        f"{dtype} | {batch} | {order} × {columns}",
        lambda: shoalblas.trsm(a, b, upper=False),
        lambda: torch.linalg.solve_triangular(a, b, upper=False),
        repeats=20,
    )


def mixed() -> None:
    orders = torch.randint(*MIXED_ORDERS, (MIXED_COUNT,)).tolist()
    systems = [system(torch.float64, order, MIXED_COLUMNS) for order in orders]
    a, b = map(shoalblas.Batch, zip(*systems))
    x = shoalblas.Batch(map(torch.empty_like, b))
    report(
        f"float64 | {MIXED_COUNT} | {min(orders)} to {max(orders)} × {MIXED_COLUMNS}",
        lambda: shoalblas.trsm(a, b, upper=False, out=x),
        lambda: [torch.linalg.solve_triangular(*each, upper=False) for each in systems],
        repeats=3,
    )


def main() -> None:
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| Type | Batch | Size of b | shoalblas, µs | PyTorch, µs | Speed-up |\n|---|--:|---|--:|--:|--:|")
    for dtype in ("float32", "float64"):
        for case in UNIFORM:
            uniform(dtype, *case)
    mixed()


if __name__ == "__main__":
    main()
