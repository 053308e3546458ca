"""Turning a column of numbers into codes."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import isnan

    from treecli.kernels.arrays import Bits, Floats, Index, Ints, Long, Longs


def merge_ties(bits: Longs, distinct: Longs, codes: Ints) -> int:
    """List the `distinct` numbers as they first appear, and return how many; or -1 if there is no room for them."""
    width: Index = (2 * len(distinct)).bit_length()
    table: Ints = np.zeros(1 << width, np.int32)  # a hash table of 1 + the code
    mask: Bits = 0xFFFFFFFFFFFFFFFF
    spread: Bits = 0x9E3779B97F4A7C15
    count: Index = 0
    with cython.nogil:
        for row in range(bits.shape[0]):
            key: Bits = cython.cast(Bits, bits[row])
            place: Index = (((key ^ key >> 32) * spread) & mask) >> (64 - width)
            while table[place] and distinct[table[place] - 1] != bits[row]:
                place = (place + 1) & (table.shape[0] - 1)
            if not table[place]:
                if count == distinct.shape[0]:
                    count = -1
                    break
                distinct[count] = bits[row]
                count += 1
                table[place] = count
            codes[row] = table[place] - 1
    return count


def recode(codes: Ints, new: Ints) -> None:
    with cython.nogil:
        for row in range(codes.shape[0]):
            codes[row] = new[codes[row]] if codes[row] >= 0 else -1


def sort_keys(numbers: Floats, bits: Longs, row_mask: Long, keys: Longs, ranks: Ints) -> int:
    """Give each known number a key of its leading bits and its row: plain keys sort far faster than `argsort` runs."""
    known: Index = 0
    magnitude: Long = 0x7FFFFFFFFFFFFFFF
    with cython.nogil:
        for row in range(numbers.shape[0]):
            rising = bits[row] ^ ((bits[row] >> 63) & magnitude)
            keys[known] = (rising & ~row_mask) | row
            known += not isnan(numbers[row])
            ranks[row] = -1
    return known


def assign_ranks(numbers: Floats, keys: Longs, row_mask: Long, values: Floats, ranks: Ints) -> int:
    """Fill in the distinct values and each row's rank from sorted keys. Return the number of values.

    Numbers that share their leading bits are put in order here. If too many do, give up and return -1.
    """
    known = keys.shape[0]
    moves_left: Index = 8 * known
    size: Index = 0
    with cython.nogil:
        for i in range(known):
            values[i] = numbers[keys[i] & row_mask]
        for i in range(1, known):
            j = i
            while j > 0 and values[j - 1] > values[j] and moves_left > 0:
                values[j - 1], values[j] = values[j], values[j - 1]
                keys[j - 1], keys[j] = keys[j], keys[j - 1]
                moves_left -= 1
                j -= 1
        previous = values[0]
        for i in range(known):
            value = values[i]
            size += value != previous
            values[size] = previous = value
            ranks[keys[i] & row_mask] = size
    return size + 1 if moves_left > 0 else -1


def number_rows(numbers: Floats, codes: Ints) -> Any:
    """Without a sort: the numbers are their own values, and each known one's code is its row."""
    with cython.nogil:
        for row in range(numbers.shape[0]):
            codes[row] = -1 if isnan(numbers[row]) else row
    return np.asarray(numbers)
