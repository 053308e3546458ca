from treecli.kernels.arrays cimport Floats, Index, Ints
