from treecli.kernels.arrays cimport Flag, Index, IntGrid, Ints, Long, Longs, Text
