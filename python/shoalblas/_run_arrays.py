"""Runs a call on arrays, and remembers its program. Checking and translating a call takes far longer than a
small batch's kernel, and programs make the same call many times, on arrays that differ only in addresses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ._call import Call
from ._dlpack import View, view
from ._frameworks import Array, Framework
from ._output import check_apart
from ._overlap import region_of
from ._program import Program

Translate = Callable[..., None]  # takes a Call, and the routine's options


class _Known(NamedTuple):
    program: Program
    results: list[int]
    # An input's slot, and the least and the greatest distance from it to `out` at which their spans meet.
    windows: list[tuple[int, int, int]]


_MOST_REMEMBERED = 1024
_remembered: dict[tuple[object, ...], _Known] = {}


def _span(array: View) -> tuple[int, int]:
    first, last, _ = region_of(array._replace(address=0))
    return first * array.element.size, last * array.element.size


def _windows(views: list[View]) -> list[tuple[int, int, int]]:
    *inputs, out = views
    in_place, (first, last) = [each.address for each in views].index(out.address), _span(out)
    spans = [(slot, _span(each)) for slot, each in enumerate(inputs) if slot != in_place]
    return [(slot, begin - last, end - first) for slot, (begin, end) in spans]


def _translate(
    translate: Translate, named: dict[str, Array], options: Sequence[object], scalars: Sequence[complex]
) -> _Known:
    views = {name: view(name, each) for name, each in named.items()}
    call = Call(views, scalars)
    translate(call, *options)
    return _Known(call.program(), call.results, _windows([*views.values()]) if call.has_out else [])


def run_on_arrays(
    translate: Translate,
    framework: Framework,
    named: dict[str, Array],
    options: tuple[object, ...],
    scalars: Sequence[complex],
) -> Any:
    """`named` has the inputs, and lastly any `out`. All are of that framework."""
    arrays, has_out = [*named.values()], "out" in named
    key: list[object] = [translate, framework, options]
    for each in scalars:
        key.append(type(each))
    try:
        addresses = framework.describe(arrays, key)
        if has_out:
            key.append(addresses.index(addresses[-1]))  # which input is written in place
        known = _remembered.get(tuple(key))
    except (RuntimeError, TypeError):  # an odd array or an option with no hash: the translation will tell
        known, key = None, []
    if not known:
        known = _translate(translate, named, options, scalars)
        addresses = framework.describe(arrays, [])
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        if key:
            _remembered[tuple(key)] = known
    program, results, windows = known
    if has_out:
        for slot, least, greatest in windows:
            if least <= addresses[-1] - addresses[slot] <= greatest:
                name = [*named][slot]
                check_apart(view("out", arrays[-1]), name, view(name, arrays[slot]))
        framework.note_writes(arrays[-1:])
    program.run(arrays, addresses, scalars)
    return arrays[results[0]] if len(results) == 1 else tuple([arrays[slot] for slot in results])
