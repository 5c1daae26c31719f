#!/usr/bin/env python3
"""Times tinyhlo beside ONNX Runtime on whole networks, and checks that the results agree.

Needs tinyhlo, JAX, onnx and onnxruntime. Loading runs from a model and its weights in memory to a
callable program. Ratios are ONNX Runtime's time over tinyhlo's. Prints a Markdown table.
"""

import argparse
import statistics
import sys

import jax
import numpy as np
import onnx
import onnxruntime
import tinyhlo

from networks import NETWORKS, Graph, Value
from timing import best_times, timed
from workload import rand


def to_onnx(graph: Graph, shape: tuple[int, ...]) -> bytes:
    make = onnx.helper
    nodes = [make.make_node(n.kind, n.inputs, [n.output], **n.attributes) for n in graph.nodes]
    arrays = {**graph.weights, **graph.literals}
    made = make.make_graph(
        nodes,
        "network",
        [make.make_tensor_value_info("x", onnx.TensorProto.FLOAT, shape)],
        [make.make_tensor_value_info(graph.nodes[-1].output, onnx.TensorProto.FLOAT, None)],
        [onnx.numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    model = make.make_model(made, ir_version=9, opset_imports=[make.make_opsetid("", 20)])
    return bytes(model.SerializeToString())


def measure(name: str) -> tuple[float, float, float, float]:
    shape, build = NETWORKS[name]
    graph, x = Graph(), rand(*shape)
    build(graph, Value("x", shape))
    model, text = to_onnx(graph, shape), jax.jit(graph.evaluate).lower(graph.weights, x).as_text()
    bound = dict(enumerate(jax.tree.leaves(graph.weights)))

    peer_load, session = timed(lambda: onnxruntime.InferenceSession(model))
    load, program = timed(lambda: tinyhlo.compile(text, bind=bound))
    (expected,), (actual,) = session.run(None, {"x": x}), program(x)
    if not np.allclose(actual, expected, rtol=0, atol=1e-4 * np.abs(expected).max()):
        sys.exit(f"the result of {name} differs from ONNX Runtime's")
    peer_run, run = best_times(lambda: session.run(None, {"x": x}), lambda: program(x))
    return peer_load, load, peer_run, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="networks to run (default: all)")
    print("| ms | ONNX Runtime load | load | ratio | ONNX Runtime run | run | ratio |")
    print("| --- |" + " ---: |" * 6)
    loads, runs = [], []
    for name in parser.parse_args().names or NETWORKS:
        peer_load, load, peer_run, run = measure(name)
        loads.append(peer_load / load)
        runs.append(peer_run / run)
        print(
            f"| {name} | {peer_load:.0f} | {load:.0f} | {loads[-1]:.1f}x"
            f" | {peer_run:.2f} | {run:.2f} | {runs[-1]:.2f}x |",
            flush=True,
        )
    means = statistics.geometric_mean(loads), statistics.geometric_mean(runs)
    for label, (load, run) in ("geometric mean", means), ("worst", (min(loads), min(runs))):
        print(f"| **{label}** | | | **{load:.1f}x** | | | **{run:.2f}x** |")


if __name__ == "__main__":
    main()
