"""Compile the kernels. Without a C compiler the same files are installed as plain Python."""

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
}
# Fused multiply-add would round differently from Weka, and from one processor to the next.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-fno-wrapv", "-ffp-contract=off", "-fno-math-errno"]

# A kernel is a module with a header. Two of those only name types and constants, and have nothing to compile.
kernels = sorted({header.stem for header in Path("treecli/kernels").glob("*.pxd")} - {"arrays", "constants"})
extensions = cythonize(
    [
        Extension(f"treecli.kernels.{name}", [f"treecli/kernels/{name}.py"], extra_compile_args=FLAGS)
        for name in kernels
    ],
    build_dir="build/checked" if CHECKED else "build/cython",
    compiler_directives=DIRECTIVES,
)
for extension in extensions:
    extension.optional = True

setup(
    packages=[*find_packages(include=["treecli*"]), "treecli.datasets"],
    package_dir={"treecli.datasets": "datasets"},
    ext_modules=extensions,
    options={"build_ext": {"parallel": os.cpu_count()}},
)
