"""The sizes past which input is refused."""

# The grower packs a row number, a rank and a class into 63 bits.
MAX_ROWS = 60_000_000
MAX_CLASSES = 2_000
