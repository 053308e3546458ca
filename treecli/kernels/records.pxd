from treecli.kernels.arrays cimport Flag, Index, IntGrid, Ints, Longs, Text
