import importlib

import numpy
import pytest
import shoalblas


class Arrays:
    """Moves NumPy arrays to one array library and back."""

    def __init__(self, name):
        self.name = name
        self.module = importlib.import_module(name)

    def put(self, host, order="C", padding=0):
        """A copy whose matrices have that order, cut from a larger array."""
        if order == "F":
            return self.put(host.swapaxes(-1, -2), "C", padding).swapaxes(-1, -2)
        whole = numpy.full((*host.shape[:-1], host.shape[-1] + padding), numpy.nan, host.dtype)
        whole[..., : host.shape[-1]] = host
        if self.name == "torch":
            moved = self.module.from_numpy(whole).to("cpu" if shoalblas.backend() == "cpu" else "cuda")
        else:
            moved = self.module.asarray(whole)
        return moved[..., : host.shape[-1]]

    def get(self, array):
        if self.name == "torch":
            return array.cpu().numpy()
        return array.get() if self.name == "cupy" else array


@pytest.fixture(params=["numpy", "torch", "cupy"])
def arrays(request):
    if request.param == ("cupy" if shoalblas.backend() == "cpu" else "numpy"):
        pytest.skip(f"not for the {shoalblas.backend()} back end")
    pytest.importorskip(request.param)
    return Arrays(request.param)
