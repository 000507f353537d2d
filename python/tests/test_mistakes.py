"""A mistake raises an exception that names it."""

import numpy
import pytest
from shoalblas import (
    Batch,
    DeviceError,
    LayoutError,
    ShapeError,
    backend,
    gemm,
    gemv,
    ger,
    getrf,
    getri,
    getrs,
    herk,
    potrf,
    potrs,
    symm,
    syrk,
    trmm,
    trsm,
    trtri,
)


@pytest.fixture
def ones(arrays):
    return lambda *shape, dtype="float64", order="C": arrays.put(numpy.ones(shape, dtype), order)


def solve(a, b, **options):
    return trsm(a, b, upper=True, **options)


MISTAKES = [
    (ShapeError, r"a must be square: a has shape \(2, 3\)", lambda m: solve(m(2, 3), m(2, 1))),
    (ShapeError, "a does not fit on the right", lambda m: solve(m(2, 2), m(2, 3), side="right")),
    (ShapeError, r"a has shape \(2,\), but must be a matrix", lambda m: trtri(m(2), upper=True)),
    (
        ShapeError,
        r"b has .* does not broadcast with the batch \(3,\)",
        lambda m: solve(m(3, 2, 2), m(4, 2, 2)),
    ),
    (ShapeError, "out must have the sizes of b", lambda m: solve(m(2, 2), m(2, 1), out=m(2, 2))),
    (ShapeError, r"out has .* the batch is \(3,\)", lambda m: solve(m(3, 2, 2), m(2, 1), out=m(2, 1))),
    (ShapeError, "x does not fit", lambda m: gemv(m(2, 3), m(2))),
    (ShapeError, "out needs a column", lambda m: ger(m(2), m(3), out=m(2, 2))),
    (ShapeError, r"b\[1\] has shape \(3, 1\)", lambda m: solve([m(1, 1), m(2, 2)], [m(1, 1), m(3, 1)])),
    (ShapeError, "b has 1 arrays, but a has 2", lambda m: solve([m(1, 1), m(2, 2)], [m(1, 1)])),
    (ShapeError, "either vectors or matrices", lambda m: solve([m(1, 1)] * 2, [m(1, 1), m(1)])),
    (ShapeError, r"x\[0\] .* must be a vector", lambda m: gemv([m(2, 2)], [m(2, 1)])),
    (TypeError, "b has dtype float32, but a has float64", lambda m: solve(m(1, 1), m(1, dtype="float32"))),
    (TypeError, "a has dtype .*float16", lambda m: solve(m(1, 1, dtype="float16"), m(1))),
    (TypeError, r"b\[0\] is a float", lambda m: solve(m(1, 1), [1.0])),
    (TypeError, "both arrays or both lists", lambda m: solve(m(1, 1), [m(1)])),
    (TypeError, "alpha is 1j", lambda m: solve(m(1, 1), m(1), alpha=1j)),
    (TypeError, "upper is 'L'", lambda m: trtri(m(1, 1), upper="L")),
    (TypeError, "unit is 'N'", lambda m: solve(m(1, 1), m(1), unit="N")),
    (TypeError, "conj is 'U'", lambda m: ger(m(1), m(1), conj="U")),
    (ValueError, "side is 'L'", lambda m: solve(m(1, 1), m(1), side="L")),
    (ValueError, "trans is True", lambda m: solve(m(1, 1), m(1), trans=True)),
    (ValueError, "beta scales out", lambda m: gemv(m(1, 1), m(1), beta=1)),
    (LayoutError, r"a has .* strides \(8, 2\)", lambda m: solve(m(4, 4)[::2, ::2], m(2))),
    (LayoutError, "b and out must be all", lambda m: solve(m(2, 2), m(2, 3), out=m(2, 3, order="F"))),
    (LayoutError, r"a\[0\] .* a\[1\]", lambda m: solve([m(2, 2), m(2, 2, order="F")], [m(2), m(2)])),
    (LayoutError, "out overlaps a", lambda m: solve(a := m(2, 2), m(2, 2), out=a)),
    (LayoutError, "out overlaps b", lambda m: solve(m(2, 2), b := m(2, 2), out=b.T)),
    (LayoutError, "out overlaps x", lambda m: gemv([m(2, 2)], x := [m(2)], out=x)),
    (LayoutError, r"out\[1\] overlaps", lambda m: solve([m(2, 2)] * 2, [m(2), m(2)], out=[m(2)] * 2)),
    (ShapeError, r"op\(a\) needs a column for each row", lambda m: gemm(m(2, 3), m(2, 3))),
    (ShapeError, "out needs the columns", lambda m: gemm(m(2, 3), m(3, 4), out=m(2, 3))),
    (ShapeError, "out must be square", lambda m: syrk(m(2, 3), upper=True, out=m(2, 3))),
    (ShapeError, "factor does not fit", lambda m: potrs(m(2, 2), m(3), upper=True)),
    (ShapeError, "pivots needs an element", lambda m: getri(m(2, 2), getrf(m(3, 3))[1])),
    (TypeError, "pivots has dtype float64, not int32", lambda m: getrs(m(1, 1), m(1), m(1))),
    (TypeError, "a has dtype int32", lambda m: getrf(getrf(m(2, 2, 2))[1])),
    (
        TypeError,
        "beta is 1j, which is no real",
        lambda m: herk(z := m(1, 1, dtype="D"), upper=True, beta=1j, out=z + 0),
    ),
    (TypeError, "check is 'no'", lambda m: potrf(m(1, 1), upper=True, check="no")),
    (ValueError, "trans_b is 'H'", lambda m: gemm(m(1, 1), m(1, 1), trans_b="H")),
    (ValueError, "complex syrk takes 'N' or 'T'", lambda m: syrk(m(1, 1, dtype="D"), upper=True, trans="C")),
    (LayoutError, "out overlaps b", lambda m: symm(m(2, 2), b := m(2, 2), upper=True, out=b)),
    (LayoutError, "out overlaps a", lambda m: getrf(a := m(2, 2), out=a.T)),
    (LayoutError, "pivots of a problem", lambda m: getri(m(2, 2), getrf(m(4, 4))[1][::2])),
]


@pytest.mark.parametrize(("error", "message", "mistake"), MISTAKES, ids=[row[1] for row in MISTAKES])
def test_it_is_named(ones, error, message, mistake):
    with pytest.raises(error, match=message):
        mistake(ones)


def test_a_broadcast_view_is_read_but_not_written(arrays, ones):
    repeated = arrays.module.broadcast_to(ones(2, 2), (3, 2, 2))
    assert arrays.get(trmm(repeated, repeated, upper=True)).tolist() == [[[2, 2], [1, 1]]] * 3
    with pytest.raises(ValueError, match=r"read-only|problems overlap"):
        solve(ones(2, 2), ones(3, 2, 2), out=repeated)


def test_host_arrays_that_the_library_cannot_use():
    if backend() != "cpu":
        with pytest.raises(DeviceError, match=f"a is on cpu, but .* built for {backend()}"):
            solve(numpy.eye(2), numpy.eye(2))
        return
    with pytest.raises(TypeError, match="a has dtype object"):
        solve(numpy.eye(2, dtype=object), numpy.eye(2))
    with pytest.raises(TypeError, match=r"a has dtype [<>]f8"):
        solve(numpy.eye(2, dtype=numpy.dtype(float).newbyteorder()), numpy.eye(2))
    with pytest.raises(LayoutError, match="b is not aligned"):
        solve(numpy.eye(2), numpy.zeros(17, "uint8")[1:].view(float))


def test_what_a_tensor_hides_from_dlpack(arrays, ones):
    if arrays.name != "torch":
        pytest.skip("PyTorch only")
    z = ones(2, 2, dtype="complex128")
    with pytest.raises(LayoutError, match="a has its conj bit set"):
        solve(z.conj(), z)
    with pytest.raises(LayoutError, match="b has its neg bit set"):
        solve(ones(2, 2), z.conj().imag[0])
    weight = ones(1, 1).requires_grad_()
    with arrays.module.no_grad():
        weights = Batch([weight])
        assert solve(weight, ones(1)).item() == solve(weights, [ones(1)])[0].item() == 1
    for listed in ([weight], weights):
        with pytest.raises(ValueError, match=r"a\[0\] requires grad"):
            solve(listed, [ones(1)])


def test_a_mistake_is_caught_after_the_same_call_without_it(ones):
    a, b = ones(2, 2), ones(2, 2)
    solve(a, b, out=ones(2, 2))
    with pytest.raises(LayoutError, match="out overlaps a"):
        solve(a, b, out=a)
    with pytest.raises(TypeError, match=r"alpha is .*, which is no float64 scalar"):
        solve(a, b, alpha=numpy.ones(2), out=b)


def read_only(array):
    array.flags.writeable = False
    return array


def test_a_read_only_array_is_read_but_not_written(arrays, tmp_path):
    if arrays.name != "numpy":
        pytest.skip("NumPy only")
    numpy.save(tmp_path / "a.npy", 2 * numpy.eye(2))
    b = read_only(numpy.ones(2))
    for a in (
        read_only(2 * numpy.eye(2)),
        numpy.frombuffer((2 * numpy.eye(2)).tobytes()).reshape(2, 2),
        numpy.load(tmp_path / "a.npy", mmap_mode="r"),
    ):
        assert solve(a, b).tolist() == solve([a], Batch([b]))[0].tolist() == [0.5, 0.5]
        with pytest.raises(LayoutError, match="out is read-only"):
            trtri(a, upper=True, out=a)

    out = numpy.zeros(2)
    outs = Batch([numpy.zeros(2), out])
    solve(a, b, out=out), solve([a, a], [b, b], out=outs)
    read_only(out)
    with pytest.raises(LayoutError, match="out is read-only"):
        solve(a, b, alpha=1, out=out)
    with pytest.raises(LayoutError, match=r"out\[1\] is read-only"):
        solve([a, a], [b, b], alpha=3, out=outs)
    assert out.tolist() == [0.5, 0.5]


@pytest.mark.filterwarnings("ignore:The PyTorch API of MaskedTensors")
def test_a_masked_array_is_refused(arrays, ones):
    if arrays.name == "cupy":
        pytest.skip("CuPy has no masked arrays")
    make = numpy.ma.array if arrays.name == "numpy" else arrays.module.masked.masked_tensor
    masked = make(ones(2), mask=ones(2) > 0)
    solve(ones(2, 2), ones(2), out=ones(2))
    with pytest.raises(TypeError, match="b is a masked array"):
        solve(ones(2, 2), masked, out=ones(2))
    with pytest.raises(TypeError, match="out is a masked array"):
        solve(ones(2, 2), ones(2), out=masked)
    with pytest.raises(TypeError, match=r"arrays\[1\] is a masked array"):
        Batch([ones(2), masked])
