"""Compiles the hot modules with mypyc where a C compiler works; elsewhere they stay Python.

Set AFSIM_LITE_PLAIN=1 to build without compiling. An editable install is never compiled.
"""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, find_namespace_packages, setup

COMPILED = ["kernel/*.py", "models/**/*.py", "output/log.py", "output/trace_lines.py"]
C_FLAGS = [
    "-ffp-contract=off",  # a fused multiply-add would round differently from the interpreter
    "-fvisibility=hidden",  # lets the compiler inline one compiled method into another
]
# These stay at the top of the repository and ship inside the package.
DATA = {"afsim_lite.grammars": "grammars", "afsim_lite.scenarios": "scenarios"}


def can_compile() -> bool:
    """Builds an empty extension, which needs the compiler, the linker and Python's headers."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
        probe = Distribution({"ext_modules": [Extension("probe", [str(source)])]})
        command = probe.get_command_obj("build_ext")
        command.build_lib = command.build_temp = folder
        try:
            probe.run_command("build_ext")
        except Exception as error:  # each toolchain fails in a way of its own
            print(f"afsim-lite: building without compiled modules ({error})", file=sys.stderr)
            return False
    return True


def extensions() -> list[Extension]:
    if "bdist_wheel" not in sys.argv or os.environ.get("AFSIM_LITE_PLAIN") or not can_compile():
        return []
    from mypyc.build import mypycify

    sources = sorted(
        path.as_posix()
        for pattern in COMPILED
        for path in Path("afsim_lite").glob(pattern)
        if path.name != "__init__.py"
    )
    # The build environment lacks the run-time dependencies, so their types are unknown here.
    options = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    modules = mypycify([*options, *sources], group_name="afsim_lite.compiled", debug_level="0")
    if sys.platform != "win32":
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *C_FLAGS]
    return modules


modules = extensions()
setup(
    packages=[*find_namespace_packages(include=["afsim_lite*"], exclude=["*.__pycache__"]), *DATA],
    package_dir=DATA,
    package_data={"": ["*"]},
    exclude_package_data={"": ["*.pyc", "*.so"]},
    ext_modules=modules,
)
