"""Compile the kernels. Without a C compiler the same files are installed as plain Python."""

import multiprocessing
import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CHECKED = bool(os.environ.get("TREECLI_BOUNDS_CHECKS"))
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "infer_types": True,
    "auto_pickle": False,
    # These two leave out code that only speeds up or dresses up calls from Python, and is slow to compile.
    "binding": False,
    "optimize.unpack_method_calls": False,
    "show_performance_hints": not CHECKED,  # or each check is reported as slow
}
# Fused multiply-add would round differently from Weka, and from one processor to the next.
FLAGS = ["-O0" if CHECKED else "-O3", "-g0", "-fno-wrapv", "-ffp-contract=off", "-fno-math-errno"]
if sys.platform == "win32":
    FLAGS = []

# A kernel is a module with a header. Two of those only name types and constants, and have nothing to compile.
headers = sorted(Path("treecli/kernels").rglob("*.pxd"))
kernels = [header.with_suffix("") for header in headers if header.stem not in ("__init__", "arrays", "constants")]
SUPPORT = "treecli.kernels._cython"  # Cython's own code goes here once, and not into every kernel.
sources = {SUPPORT: [], **{".".join(kernel.parts): [f"{kernel.as_posix()}.py"] for kernel in kernels}}
extensions = cythonize(
    [Extension(name, files, extra_compile_args=FLAGS) for name, files in sources.items()],
    shared_utility_qualified_name=SUPPORT,
    build_dir="build/checked" if CHECKED else "build/cython",
    compiler_directives=DIRECTIVES,
    nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,  # Others would rerun this script.
)
for extension in extensions:
    extension.optional = not (CHECKED or os.environ.get("TREECLI_STRICT"))

setup(
    packages=[*find_packages(include=["treecli*"]), "treecli.datasets"],
    package_dir={"treecli.datasets": "datasets"},
    ext_modules=extensions,
    options={"build_ext": {"parallel": os.cpu_count()}},
)
