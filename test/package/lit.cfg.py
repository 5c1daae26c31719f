# lit supplies `config`.
# flake8: noqa: F821
import os
import shutil
import sys

import lit.formats

config.name = "package"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.tinyhlo_build, "test", "package")

libraries = os.path.join(config.prefix, config.library_folder)
examples = os.path.join(config.prefix, "share", "doc", "tinyhlo", "examples")
folders = [os.path.join(config.prefix, "bin"), config.llvm_tools, os.environ["PATH"]]
config.environment.update(
    PATH=os.pathsep.join(folders),
    CMAKE_PREFIX_PATH=config.prefix,
    CMAKE_GENERATOR="Ninja",
    CFLAGS="-Wall -Wextra -Werror",
    PKG_CONFIG_PATH=os.path.join(libraries, "pkgconfig"),
    XDG_CACHE_HOME=os.path.join(config.test_exec_root, "cache"),
)
config.substitutions += [
    # Enters a fresh copy of the installed examples.
    ("%examples", f"rm -rf %t && cp -r {examples} %t && cd %t"),
    ("%build", config.tinyhlo_build),
    ("%libraries", libraries),
    ("%lit", f"{sys.executable} {config.lit}"),
    ("%prefix", config.prefix),
    ("%python", sys.executable),
    ("%root", config.tinyhlo_source),
]
if shutil.which("dpkg-shlibdeps") and shutil.which("file"):
    config.available_features.add("dpkg-dev")
