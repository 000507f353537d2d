"""What the generators of the public headers and their entry points share."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

INCLUDE_FOLDER = Path(__file__).resolve().parent.parent / "library/include/shoal"
WIDTH = 110


def wrap_list(opening: str, items: list[str], closing: str) -> str:
    """Fills lines with comma-separated items, aligned after the opening."""
    lines = [opening]
    for index, item in enumerate(items):
        word = item + (closing if index == len(items) - 1 else ",")
        if index == 0:
            lines[-1] += word
        elif len(lines[-1]) + 1 + len(word) <= WIDTH:
            lines[-1] += " " + word
        else:
            lines.append(" " * len(opening) + word)
    return "\n".join(lines) + "\n"


def call_record(fields: dict[str, str]) -> str:
    return wrap_list("    const struct call call = {", [f".{k} = {v}" for k, v in fields.items()], "};")


def guarded(guard: str, includes: list[str], declarations: str) -> str:
    """A header for C and C++."""
    return "".join(
        [
            f"#ifndef {guard}\n#define {guard}\n\n",
            *(f'#include "{name}"\n' for name in includes),
            '\n#ifdef __cplusplus\nextern "C" {\n#endif\n/* clang-format off */\n\n',
            declarations,
            "\n/* clang-format on */\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n",
        ]
    )


def write_if_changed(path: Path, text: str) -> None:
    """An untouched file is not compiled again."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def run(description: str, headers: dict[str, str], sources: dict[str, str]) -> None:
    """The command line of a generator. Both dictionaries give a file's text by its name."""
    parser = argparse.ArgumentParser(description=description)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--sources", type=Path, metavar="DIR", help="write the C sources into DIR")
    mode.add_argument("--headers", action="store_true", help="rewrite the committed headers")
    mode.add_argument("--check", action="store_true", help="fail if a committed header is out of date")
    options = parser.parse_args()
    folder, files = (options.sources, sources) if options.sources else (INCLUDE_FOLDER, headers)
    if not files:
        parser.error("this generator has no committed header")
    for name, text in files.items():
        if not options.check:
            write_if_changed(folder / name, text)
        elif (folder / name).read_text(encoding="utf-8") != text:
            sys.exit(f"{folder / name} is out of date: run scripts/{parser.prog} --headers")
