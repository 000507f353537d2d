"""Any array that exports DLPack can be an input."""

import numpy
import pytest
from shoalblas import Batch, gemv, solve


class Foreign:
    def __init__(self, array):
        self._array = array

    def __dlpack__(self, **options):
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


def test_it_joins_the_library_of_the_other_arrays(arrays):
    a, b = arrays.put(2 * numpy.eye(2)), arrays.put(numpy.ones(2))
    x = solve(Foreign(a), b)
    assert (type(x), x.tolist()) == (type(b), [0.5, 0.5])
    assert solve(Foreign(a), Foreign(b)).tolist() == [0.5, 0.5]
    assert gemv(Batch([Foreign(a)]), [Foreign(b)])[0].tolist() == [2, 2]


def test_it_is_never_written(arrays):
    a, b = arrays.put(2 * numpy.eye(2)), arrays.put(numpy.ones(2))
    with pytest.raises(TypeError, match="only read"):
        solve(a, b, out=Foreign(b))
    with pytest.raises(TypeError, match="only read"):
        solve([Foreign(a)], [Foreign(b)], out=[Foreign(b)])
