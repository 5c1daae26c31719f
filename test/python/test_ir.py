"""Walking IR, and building it."""
import numpy as np
import pytest
import tinyhlo

TWICE = """
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = stablehlo.reverse %x, dims = [0] : tensor<2xf32>
  %b = stablehlo.reverse %x, dims = [0] : tensor<2xf32>
  %sum = stablehlo.add %a, %b : tensor<2xf32>
  return %sum : tensor<2xf32>
}
"""


def test_walking():
    module = tinyhlo.parse(TWICE)
    function, first, second, add, _ = module.walk()
    assert [each.op for each in add.operands] == [first, second]
    assert first.operands[0].op is None and first.parent == function
    assert first.attributes == {"dimensions": "array<i64: 0>"}
    assert (add.name, add.location) == ("stablehlo.add", "<text>:5:10")
    assert (add.results[0].shape, add.results[0].dtype) == ((2,), np.float32)


def test_passes():
    module = tinyhlo.parse(TWICE)
    _, second = module.walk("stablehlo.reverse")
    assert str(module.run_passes("cse")).count("stablehlo.reverse") == 1
    with pytest.raises(tinyhlo.Error, match="erased"):
        second.operands
    with pytest.raises(tinyhlo.Error, match="csee"):
        module.run_passes("csee")
    assert '"stablehlo.add"' in module.to_text(generic=True)


@pytest.mark.parametrize("padding, expected", [
    ("VALID", [[3, 0, 5], [0, 0, 0], [9, 0, 11]]),
    ("SAME", [[0, 3, 0, 5, 0], [0, 0, 0, 0, 0], [0, 9, 0, 11, 0]]),
    ([(0, 0), (2, 0)], [[1, 0, 3, 0, 5], [0, 0, 0, 0, 0], [4, 0, 9, 0, 11]]),
])
def test_reduce_window_with_dilations(padding, expected):
    b = tinyhlo.Builder()
    sums = b.reduce_window(b.parameter((2, 3), np.int32), b.constant(0, np.int32), b.add, (1, 2),
                           padding=padding, base_dilations=(2, 2), window_dilations=(1, 2))
    assert tinyhlo.compile(b.build(sums))([[1, 2, 3], [4, 5, 6]])[0].tolist() == expected


def test_a_network():
    random = np.random.default_rng(0)
    x, kernel, w = (random.normal(size=shape) for shape in [(1, 1, 6), (2, 1, 3), (6, 4)])
    b = tinyhlo.Builder()
    y = b.convolution(b.parameter(x.shape, float), b.constant(kernel), padding="SAME")
    y = b.tanh(b.dot(b.reshape(y, (2, 6)), b.constant(w)))
    y = b.sort(b.transpose(y, (1, 0)), lambda p, q: b.compare(p, q, "GT"), 0)
    top = b.reduce(b.slice(y, (0, 0), (2, 2)), b.constant(0.0), b.add, [0])
    rows = np.tanh([np.correlate(x[0, 0], each[0], "same") @ w for each in kernel])
    np.testing.assert_allclose(tinyhlo.compile(b.build(top))(x)[0], np.sort(rows)[:, 2:].sum(1))


def test_indexing_and_branches():
    b = tinyhlo.Builder()
    table, flag = b.iota((4,), np.int32), b.parameter((), bool)
    at = b.constant([[3], [1]], np.int32)
    picked = b.gather(table, at, [1], collapsed_slice_dims=[0], start_index_map=[0],
                      index_vector_dim=1)
    doubled = b.scatter(table, at, picked, b.add, inserted_window_dims=[0],
                        scatter_dims_to_operand_dims=[0], index_vector_dim=1)
    function = tinyhlo.compile(b.build(*b.if_(flag, lambda: doubled, lambda: b.negate(table))))
    assert [function(each)[0].tolist() for each in (True, False)] == [[0, 2, 2, 6], [0, -1, -2, -3]]


def test_a_mistake_is_raised_where_it_is_made():
    b = tinyhlo.Builder()
    x, y = b.parameter((2,), np.float32), b.parameter((3,), np.float32)
    for mistake in (lambda: b.add(x, y), lambda: b.reshape(x, (5,)), lambda: b.op("nothing")):
        with pytest.raises(tinyhlo.Error, match=r"test_ir.py:\d+:1: error"):
            mistake()
    with pytest.raises(tinyhlo.Error, match="another builder"):
        tinyhlo.Builder().negate(x)
    assert tinyhlo.compile(b.build(b.negate(x)))([1, 2], [0, 0, 0])[0].tolist() == [-1, -2]
    with pytest.raises(tinyhlo.Error, match="already built"):
        b.negate(x)
