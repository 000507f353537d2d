"""Times shoalblas beside PyTorch on a GPU, and prints two Markdown tables: trsm by size, and the calls in
which Python's own time shows most."""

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


def report(
    case: str, ours: Callable[[], Any], theirs: Callable[[], Any], repeats: int, their_repeats: int = 0
) -> None:
    torch.testing.assert_close(ours()[-1].clone(), theirs()[-1], rtol=1e-4, atol=1e-4)
    our_time, their_time = microseconds(ours, repeats), microseconds(theirs, their_repeats or repeats)
    print(f"| {case} | {our_time:.1f} | {their_time:.1f} | {their_time / our_time:.2f} |")


def report_trsm(case: str, a: Any, b: Any, repeats: int, out: Any = None) -> None:
    report(
        case,
        lambda: shoalblas.trsm(a, b, upper=False, out=out),
        lambda: torch.linalg.solve_triangular(a, b, upper=False, out=out),
        repeats,
    )


def small_calls() -> None:
    a, b = system(torch.float32, 32, 32, 1)
    report_trsm("trsm of 32 × 32, with `out=`", a, b, 1000, out=torch.empty_like(b))
    report_trsm("trsm of 32 × 32", a, b, 1000)
    matrix, x = a[0], b[0, 0]
    report("gemv of 32 × 32", lambda: shoalblas.gemv(matrix, x), lambda: torch.mv(matrix, x), 1000)


def strided_batches() -> None:
    a, b = system(torch.float32, 8, 8, 256, 1)[0], torch.rand(1, 256, 8, 8, device="cuda")
    report_trsm("trsm of 8 × 8, with batches [256, 1] and [1, 256]", a, b, 100)
    a, b = system(torch.float32, 64, 64, 128, 16)[0], torch.rand(128, 64, 16, 64, device="cuda")
    report_trsm("trsm of [B, T, H, D] = [128, 64, 16, 64], as B × H matrices", a, b.transpose(1, 2), 100)


def mixed_sizes() -> None:
    orders = torch.randint(*MIXED_ORDERS, (MIXED_COUNT,)).tolist()
    systems = [system(torch.float64, order, MIXED_COLUMNS) for order in orders]
    a, b = map(shoalblas.Batch, zip(*systems))
    x = shoalblas.Batch(map(torch.empty_like, b))
    case = f"float64 trsm on a `Batch` of {MIXED_COUNT}, {min(orders)} to {max(orders)} × {MIXED_COLUMNS}"

    def loop() -> list[Any]:
        return [torch.linalg.solve_triangular(*each, upper=False) for each in systems]

    report(case, lambda: shoalblas.trsm(a, b, upper=False), loop, 100, 1)
    report("the same, with `out=`", lambda: shoalblas.trsm(a, b, upper=False, out=x), loop, 100, 1)


def main() -> None:
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| Type | Batch | Size of b | shoalblas, µs | PyTorch, µs | Speed-up |\n|---|--:|---|--:|--:|--:|")
    for dtype in ("float32", "float64"):
        for batch, order, columns in UNIFORM:
            operands = system(getattr(torch, dtype), order, columns, batch)
            report_trsm(f"{dtype} | {batch} | {order} × {columns}", *operands, repeats=20)
    print("\n| Call | shoalblas, µs | PyTorch, µs | Speed-up |\n|---|--:|--:|--:|")
    small_calls()
    strided_batches()
    mixed_sizes()


if __name__ == "__main__":
    main()
