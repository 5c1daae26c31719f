#!/usr/bin/env python3
"""Runs JAX's own tests on XLA:CPU and on tinyhlo, and counts those that pass only on XLA.

Needs jax, tinyhlo, pytest, absl-py, hypothesis, cloudpickle and scipy, and the folder `tests` of
JAX's repository. A test that is skipped only on tinyhlo counts as failed.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

AREAS = {
    "lax": "lax",
    "lax_numpy": "lax_numpy lax_numpy_operators lax_numpy_einsum lax_numpy_ufuncs",
    "indexing": "lax_numpy_indexing",
    "reducers": "lax_numpy_reducers",
    "control flow": "lax_control_flow",
    "autodiff": "lax_autodiff",
    "batching": "batching lax_vmap",
    "random": "random random_lax",
    "nn": "nn",
    "linalg": "linalg",
    "fft": "fft",
    "scipy": "lax_scipy lax_scipy_special_functions lax_scipy_sparse scipy_stats scipy_signal "
    "scipy_ndimage scipy_fft",
    "callbacks": "python_callback debugging_primitives",
    "devices": "pmap shard_map",
}

# The flag has the tests take tinyhlo for a CPU, so that they skip none for its name.
PYTEST = """
import jax, jax._src.test_util, pytest
jax.config.update("jax_test_dut", "cpu")
pytest.main()
"""


def run(test: Path, platform: str, report: Path) -> None:
    # These tests ask XLA for eight devices, in a way that a plugin does not see.
    devices = 8 if test.name.removesuffix("_test.py") in AREAS["devices"].split() else 1
    environment = os.environ | {"JAX_PLATFORMS": platform, "TINYHLO_DEVICES": str(devices)}
    command = [sys.executable, "-c", PYTEST, "-qs", "--tb=short", "-p", "no:cacheprovider"]
    start = time.perf_counter()
    subprocess.run(
        [*command, f"--junitxml={report}", test.name],
        cwd=test.parent,
        env=environment,
        capture_output=True,
        check=False,
    )
    report.with_suffix(".time").write_text(str(time.perf_counter() - start))


def read(report: Path) -> dict[str, str]:
    """For each test, why it did not pass; or nothing. After a crash there are no tests."""
    cases = ElementTree.parse(report).iter("testcase") if report.exists() else ()
    return {
        f"{case.get('classname')}.{case.get('name')}": "".join(
            f"{each.tag}: {each.get('message')}" for each in case
        )
        for case in cases
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="JAX's folder of tests")
    parser.add_argument("reports", type=Path, help="a folder for reports; those in it are reused")
    parser.add_argument("--platforms", nargs="*", default=["cpu", "tinyhlo"], help="to run")
    parser.add_argument("--areas", nargs="+", default=list(AREAS), choices=AREAS)
    options = parser.parse_args()
    options.reports.mkdir(exist_ok=True)

    rows = {}
    for area in options.areas:
        row = rows[area] = [0.0] * 4
        for name in AREAS[area].split():
            reports = {
                each: options.reports.resolve() / f"{name}.{each}.xml"
                for each in ("cpu", "tinyhlo")
            }
            for platform in options.platforms:
                if not reports[platform].exists():
                    run(options.tests / f"{name}_test.py", platform, reports[platform])
            xla, ours = map(read, reports.values())
            for test in (test for test, problem in xla.items() if not problem):
                row[0] += 1
                row[1] += ours.get(test) == ""
                if ours.get(test) and "tinyhlo" in options.platforms:
                    print(test, " ".join(ours[test].split())[:300], file=sys.stderr)
            for index, report in enumerate(reports.values()):
                seconds = report.with_suffix(".time")
                row[2 + index] += float(seconds.read_text()) if seconds.exists() else 0
    rows["all"] = [sum(column) for column in zip(*rows.values())]

    print("| Tests | Pass on XLA:CPU | Of those, on tinyhlo | Time, of XLA's |")
    print("| --- | ---: | ---: | ---: |")
    for area, (wanted, passed, xla_time, our_time) in rows.items():
        print(f"| {area} | {wanted:,.0f} | {passed:,.0f} | {our_time / max(xla_time, 1):.0%} |")


if __name__ == "__main__":
    main()
