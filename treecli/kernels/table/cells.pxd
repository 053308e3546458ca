from treecli.kernels.arrays cimport Index, IntGrid, Longs, Text
