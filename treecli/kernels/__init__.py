"""The hot loops: arrays in, arrays out.

Each module is ordinary Python that the build compiles, with its C types in the `.pxd` header beside it. Compiled
kernels check no bounds, so callers validate whatever comes from a file.
"""

lazy from treecli.kernels.tree import nodes


def are_compiled() -> bool:
    return not nodes.__file__.endswith(".py")
