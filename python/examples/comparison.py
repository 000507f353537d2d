"""What the examples share: their options, and how they are checked and timed against plain PyTorch."""

from __future__ import annotations

import argparse
from collections.abc import Callable

import shoalblas
import torch
import torch.utils.benchmark

DEVICE = "cpu" if shoalblas.backend() == "cpu" else "cuda"


def read_sizes(description: str | None, **defaults: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    if DEVICE == "cpu":  # that back end models a GPU thread by thread
        defaults["count"] = 4
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default: {default}")
    return parser.parse_args()


def milliseconds(work: Callable[[], object]) -> float:
    timer = torch.utils.benchmark.Timer("work()", globals={"work": work})
    return float(timer.blocked_autorange(min_run_time=0.5).median * 1e3)


def compare(what: str, ours: Callable[[], object], plain: Callable[[], object]) -> None:
    torch.testing.assert_close(ours(), plain(), rtol=1e-3, atol=1e-3)
    our_time, plain_time = milliseconds(ours), milliseconds(plain)
    print(f"{what}: the results agree.")
    speed_up = plain_time / our_time
    print(f"shoalblas {our_time:.2f} ms, plain PyTorch {plain_time:.2f} ms, speed-up {speed_up:.2f}")
