"""An output that shares an element with an input is refused, and one that only lies between them works."""

import itertools

import numpy
import pytest
from shoalblas import Batch, LayoutError, _overlap, gemv, ger, trmm, trsm, trtri
from shoalblas._dlpack import View
from shoalblas._elements import NUMBERS

HOST = numpy.arange(36.0).reshape(6, 6) / 36 + 2 * numpy.eye(6)

SHARED = [
    ("x", lambda m: ger(m[:, 1], m[2], out=m)),
    ("y", lambda m: ger(m[:3, 5], m[2, :3], out=m[:3, :3])),
    ("a", lambda m: gemv(m[:5], m[5], out=m[:5, 3])),
    ("x", lambda m: gemv(m[:3, :3], m[5, :3], out=m[5, 2:5])),
    ("a", lambda m: trsm(m[:3, :3], m[3:, :3], upper=True, out=m[:3, 2:5])),
    ("b", lambda m: trmm(m[:3, :3], m[3:, :3], upper=True, out=m[3:, 1:4])),
    ("a", lambda m: trtri(m[:3, :3], upper=True, out=m[1:4, 1:4])),
    (
        "b",
        lambda m: trsm(
            m[:2, :2], m.reshape(3, 2, 6)[:2, :, 2:], upper=True, out=m.reshape(3, 2, 6)[1:, :, 2:]
        ),
    ),
    (
        r"x: out\[0\] and x\[1\]",
        lambda m: gemv([m[:2, :2]] * 2, [m[2, :2], m[3, :2]], out=[m[3, 1:3], m[4, :2]]),
    ),
    (
        r"b: out\[.\] and b\[.\]",
        lambda m: trsm([m[:2, :2]] * 2, [m[2, :2], m[3, :2]], upper=True, out=[m[3, :2], m[2, :2]]),
    ),
    (r"out\[0\]", lambda m: ger([m[0, :2]] * 2, [m[1, :2]] * 2, out=[m[2:4, :2], m[3:5, 1:3]])),
]


@pytest.mark.parametrize(("culprit", "call"), SHARED)
def test_a_shared_element_is_refused(arrays, culprit, call):
    m = arrays.put(HOST)
    with pytest.raises(LayoutError, match=f"overlaps {culprit}"):
        call(m)
    assert (arrays.get(m) == HOST).all()


def test_views_that_interleave_work(arrays):
    m, expected = arrays.put(HOST), HOST.copy()
    trsm(m[:3, :3], m[:3, 3:], upper=True, out=m[:3, 3:])
    expected[:3, 3:] = numpy.linalg.solve(numpy.triu(HOST[:3, :3]), HOST[:3, 3:])
    ger(m[1:, 0], m[0, 1:], alpha=-1, out=m[1:, 1:])
    expected[1:, 1:] -= numpy.outer(expected[1:, 0], expected[0, 1:])
    gemv(m[:3, :3], m[5, ::2], out=m[5, 1::2])
    expected[5, 1::2] = expected[:3, :3] @ expected[5, ::2]
    trmm([m[:2, :2]] * 2, [m[:2, 2:4], m[2:4, :2]], upper=True, out=[m[:2, 2:4], m[:2, 4:]])
    expected[:2, 2:] = numpy.triu(expected[:2, :2]) @ numpy.hstack([expected[:2, 2:4], expected[2:4, :2]])
    numpy.testing.assert_allclose(arrays.get(m), expected, rtol=0, atol=1e-14)


def test_a_call_that_passed_does_not_vouch_for_other_addresses(arrays):
    a, v = arrays.put(HOST[:3, :3]), arrays.put(numpy.ones(6))
    gemv(a, v[:3], out=v[3:])
    with pytest.raises(LayoutError, match="out overlaps x"):
        gemv(a, v[:3], out=v[2:5])
    factors, vectors = Batch([a]), Batch([v[:3]])
    trmm(factors, vectors, upper=True, out=vectors)
    with pytest.raises(LayoutError, match="out overlaps x"):
        gemv(factors, vectors, out=vectors)


def test_problems_of_one_output_must_not_overlap(arrays):
    v = arrays.put(numpy.zeros(4))
    if arrays.name == "torch":
        windows = v.unfold(0, 2, 1)
    else:
        windows = arrays.module.lib.stride_tricks.as_strided(v, (3, 2), (8, 8))
    with pytest.raises(LayoutError, match="its problems overlap"):
        gemv(arrays.put(numpy.ones((3, 2, 2))), arrays.put(numpy.ones(2)), out=windows)


def region_and_elements(origin, shape, strides):
    view = View(None, None, 0, NUMBERS[1], 8 * origin, shape, strides)
    offsets = itertools.product(
        *([i * stride for i in range(extent)] for extent, stride in zip(shape, strides))
    )
    return _overlap.region_of(view), [origin + sum(each) for each in offsets]


def test_against_a_list_of_every_element():
    generator = numpy.random.default_rng(1)

    def draw(strides, room):
        shape = generator.integers(1, 4, generator.integers(1, 4)).tolist()
        chosen = generator.choice(strides, len(shape)).tolist()
        return region_and_elements(int(generator.integers(200, 200 + room)), shape, chosen)

    shared = 0
    for _ in range(3000):
        (one, x), (other, y) = (draw([-7, -1, 1, 2, 3, 6, 7, 20], 20) for _ in range(2))
        assert _overlap.overlap(one, other) == bool(set(x) & set(y))
        assert _overlap.overlaps_itself(one) == (len(set(x)) < len(x))

        drawn = [draw([1, 1, 12, 12, 24], 100) for _ in range(5)]
        members = [_overlap.Member(region, i, i < 2) for i, (region, _) in enumerate(drawn)]
        expected = any(set(drawn[i][1]) & set(elements) for i in range(2) for _, elements in drawn[i + 1 :])
        assert (_overlap.find_overlap(members) is not None) == expected
        shared += expected
    assert 1000 < shared < 2000


def test_the_blocks_of_one_matrix_are_not_compared_in_pairs(monkeypatch):
    monkeypatch.setattr(_overlap, "overlap", lambda *_: pytest.fail("a pair was compared"))
    blocks = (
        region_and_elements(1007 + 400 * i + 2 * j, [2, 2], [200, 1]) for i in range(50) for j in range(100)
    )
    members = [_overlap.Member(region, i, True) for i, (region, _) in enumerate(blocks)]
    assert len(members) == 5000
    assert _overlap.find_overlap(members) is None
