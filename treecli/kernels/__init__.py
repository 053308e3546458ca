"""The hot loops: arrays in, arrays out.

Each module is ordinary Python that the build compiles, with its C types in the `.pxd` header beside it. Compiled
kernels check no bounds, so callers validate whatever comes from a file.
"""


def are_compiled() -> bool:
    from treecli.kernels.tree import nodes

    return not nodes.__file__.endswith(".py")
