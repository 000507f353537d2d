#!/usr/bin/env python3
"""Times PyTorch's and CuPy's batched linear algebra with and without shoal-run, and compares the results."""

from __future__ import annotations

import argparse
import importlib
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from statistics import geometric_mean, median
from typing import Any

BATCHES = {32: 4096, 64: 2048, 128: 512, 256: 128, 512: 32}  # by order
RIGHT_HAND_SIDES = 16
TOLERANCE = 1e-10


def operations(order: int, count: int) -> Iterator[tuple[str, Callable[[], Any]]]:
    torch, cupy, scipy = map(importlib.import_module, ("torch", "cupy", "cupyx.scipy.linalg"))
    torch.manual_seed(order)
    noise = torch.randn(count, order, order + RIGHT_HAND_SIDES, dtype=torch.float64, device="cuda")
    a = noise @ noise.mT + order * torch.eye(order, device="cuda")
    lower, b = a.tril(), noise[..., order:].contiguous()
    yield "torch cholesky", lambda: torch.linalg.cholesky(a)
    yield "torch solve", lambda: torch.linalg.solve(a, b)
    yield "torch inv", lambda: torch.linalg.inv(a)
    yield "torch solve_triangular", lambda: torch.linalg.solve_triangular(lower, b, upper=False)
    yield "cupy cholesky", lambda: cupy.linalg.cholesky(cupy.asarray(a))
    yield "cupy solve", lambda: cupy.linalg.solve(cupy.asarray(a), cupy.asarray(b))
    yield "cupy inv", lambda: cupy.linalg.inv(cupy.asarray(a))
    yield (
        "cupy solve_triangular",
        lambda: scipy.solve_triangular(cupy.asarray(lower), cupy.asarray(b), lower=True),
    )


def measure() -> dict[str, list[float]]:
    """For each case its median wall time, a random combination of its result's elements, and their norm."""
    torch = importlib.import_module("torch")
    found = {}
    for order, count in BATCHES.items():
        for name, operation in operations(order, count):
            seconds = []
            for _ in range(8):
                start = time.perf_counter()
                result = operation()
                torch.cuda.synchronize()
                seconds.append(time.perf_counter() - start)
            values = torch.as_tensor(result, device="cuda").flatten()
            digest = (values * torch.randn_like(values)).sum()
            found[f"{name} {order}"] = [median(seconds[1:]), float(digest), float(values.norm())]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", default="shoal-run", help="the launcher")
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        json.dump(measure(), sys.stdout)
        return 0
    command = [sys.executable, __file__, "--measure"]
    before, after = (
        json.loads(subprocess.check_output(each + command)) for each in ([], [arguments.run, "--report"])
    )
    wrong, speedups = False, []
    for case, (seconds, digest, norm) in before.items():
        differs = not abs(after[case][1] - digest) <= TOLERANCE * norm
        wrong |= differs
        speedups.append(seconds / after[case][0])
        print(f"{case:28} {seconds * 1e6:9.0f} us {speedups[-1]:6.2f}{'  THE RESULTS DIFFER' * differs}")
    print(f"geometric mean {geometric_mean(speedups):.2f}, worst {min(speedups):.2f}")
    return int(wrong)


if __name__ == "__main__":
    sys.exit(main())
