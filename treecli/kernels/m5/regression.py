"""Ridge regression with M5's backward elimination, from the correlations of the columns and the target.

With the correlations factored as RᵀR, a column is removed by rotating R back into a triangle. That takes k² steps for
k columns and needs no rows, where a fresh fit would take n·k².
"""

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from treecli.kernels.arrays import FloatGrid, Floats, Index, Ints
    from treecli.kernels.m5.grower import ROUNDING


class Regression:
    """All is standardized, so a coefficient's size is its column's strength, and the target's squares sum to 1."""

    def __init__(self, capacity: Index) -> None:
        self.matrix: FloatGrid = np.empty((capacity + 1, capacity + 1))  # Only the upper triangle is used.
        self.active: Ints = np.empty(capacity, np.int32)  # These are the columns that are still in the matrix.
        self.solution: Floats = np.empty(capacity)  # It runs beside `active`.
        self.coefficient: Floats = np.empty(capacity)  # This is the result by column, with 0 for a removed one.
        self.count = 0
        self.ridge = self.residual = self.error = 0.0

    def fit(self, columns: Index, weight: float) -> None:
        """Set `coefficient` and the squared `error`. `matrix` must hold the correlations, with the target's last."""
        self.count = columns
        self.ridge = max(1e-8 / max(weight - 1, 1.0), 1e-13)  # Any less would be rounded away beside 1.
        self._factor()
        error = self._solve()
        collinear: float = 1.5  # A column stronger than this is taken to be collinear with others.
        while self.count:
            strongest = self._extreme(1)
            if abs(self.solution[strongest]) <= collinear + ROUNDING:
                break
            self._remove(strongest)
            error = self._solve()
        self._adopt(columns, error)
        freedom, full_error = weight - self.count - 1, error
        least = weight + self.count + 1
        while self.count:
            self._remove(self._extreme(-1))
            error = self._solve()
            akaike = error / full_error * freedom + 2 * (self.count + 1)
            if akaike >= least - ROUNDING:
                break
            least = akaike
            self._adopt(columns, error)

    def _factor(self) -> None:
        """Turn the matrix into its Cholesky factor, in place."""
        matrix: FloatGrid = self.matrix
        count = self.count
        for a in range(count):
            self.active[a] = a
            pivot = sqrt(max(matrix[a, a], 0.0) + self.ridge)
            matrix[a, a] = pivot
            for b in range(a + 1, count + 1):
                matrix[a, b] /= pivot
            for b in range(a + 1, count + 1):
                factor = matrix[a, b]
                for c in range(b, count + 1):
                    matrix[b, c] -= factor * matrix[a, c]
        self.residual = matrix[count, count]

    def _solve(self) -> float:
        """Set `solution`, and return its squared error. Exact fits all get one small error, in place of rounding."""
        matrix: FloatGrid = self.matrix
        solution: Floats = self.solution
        error = self.residual
        for a in range(self.count - 1, -1, -1):
            rest: float = matrix[a, self.count]
            for b in range(a + 1, self.count):
                rest -= matrix[a, b] * solution[b]
            solution[a] = rest / matrix[a, a]
            error -= self.ridge * solution[a] * solution[a]
        return max(error, 1e-13)

    def _extreme(self, sign: float) -> Index:
        """The first of the strongest columns or, with a sign of -1, of the weakest."""
        best: Index = 0
        for a in range(1, self.count):
            if sign * (abs(self.solution[a]) - abs(self.solution[best])) > ROUNDING:
                best = a
        return best

    def _remove(self, position: Index) -> None:
        matrix: FloatGrid = self.matrix
        self.count -= 1
        count = self.count
        for a in range(count + 1):
            for b in range(max(a - 1, position), count + 1):
                matrix[a, b] = matrix[a, b + 1]
        for a in range(position, count):
            self.active[a] = self.active[a + 1]
            length = sqrt(matrix[a, a] * matrix[a, a] + matrix[a + 1, a] * matrix[a + 1, a])
            cosine, sine = matrix[a, a] / length, matrix[a + 1, a] / length
            for b in range(a, count + 1):
                upper, lower = matrix[a, b], matrix[a + 1, b]
                matrix[a, b], matrix[a + 1, b] = cosine * upper + sine * lower, cosine * lower - sine * upper
        self.residual += matrix[count, count] * matrix[count, count]

    def _adopt(self, columns: Index, error: float) -> None:
        self.error = error
        for column in range(columns):
            self.coefficient[column] = 0
        for a in range(self.count):
            self.coefficient[self.active[a]] = self.solution[a]
