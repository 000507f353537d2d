"""The types of an array's elements."""

from __future__ import annotations

from typing import NamedTuple

_INTEGER, _REAL, _COMPLEX = 0, 2, 5


class Element(NamedTuple):
    name: str  # the same in every array library
    letter: str  # in the C API's names
    size: int
    dlpack_code: int

    @property
    def is_complex(self) -> bool:
        return self.dlpack_code == _COMPLEX


NUMBERS = (
    Element("float32", "s", 4, _REAL),
    Element("float64", "d", 8, _REAL),
    Element("complex64", "c", 8, _COMPLEX),
    Element("complex128", "z", 16, _COMPLEX),
)
PIVOT = INFO = Element("int32", "", 4, _INTEGER)
POINTER = Element("int64", "", 8, _INTEGER)
