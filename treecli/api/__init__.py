"""Everything that the product does, as functions. The commands call them, and `public` gathers them for Python."""
