# lit supplies `config` and `lit_config`. FileCheck and tinyhlo's tools must be on the PATH.
# mypy: ignore-errors
# flake8: noqa: F821
import os

import lit.formats

build = os.path.abspath(lit_config.params.get("build", "build"))
driver = os.path.join(build, "toy-opt")
plugin = "tinyhlo-opt --load-dialect-plugin=" + os.path.join(build, "libtoy.so")

config.name = "toy"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_exec_root = os.path.join(build, "test")
config.substitutions.append(("%toy-opt", plugin if "plugin" in lit_config.params else driver))
