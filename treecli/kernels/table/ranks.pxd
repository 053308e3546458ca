from libc.math cimport isnan

from treecli.kernels.arrays cimport Bits, Floats, Index, Ints, Long, Longs
