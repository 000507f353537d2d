"""A wheel's shoal-run command. The program itself lies in the package, near the library that it preloads."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).parent / "bin" / "shoal-run"
    if not program.exists():
        sys.exit("shoal-run serves CUDA programs, and this package was built for AMD cards.")
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])
