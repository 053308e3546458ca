"""M5 in the slowest and plainest way: 0/1 columns, a variance for each side of each boundary, and a fresh solve for
each set of columns. It takes no weights; the tests repeat rows in their place.
"""

from dataclasses import dataclass, field

import numpy as np

from treecli.learn.tie_order import weka_order

TIE = 1e-9


@dataclass
class Node:
    rows: np.ndarray
    column: int = -1
    threshold: float = 0.0
    children: list = field(default_factory=list)
    model: np.ndarray = None  # It has a coefficient for each column, and then the intercept.


def encoded(table, rows):
    """All the table's rows as numbers, with the fill-in values and the orders of the given rows."""
    y, columns = table.target.values, [np.empty((len(table), 0))]
    for position in table.schema.inputs:
        x, count = table.column(position), len(table.schema.attributes[position].values)
        if not count:
            known = x[rows][~np.isnan(x[rows])]
            columns.append(np.where(np.isnan(x), known.mean() if len(known) else 0, x))
            continue
        x = np.where(x < 0, np.bincount(x[rows] + 1, minlength=count + 1)[1:].argmax(), x)
        means = [y[rows][x[rows] == value].mean() if value in x[rows] else y[rows].mean() for value in range(count)]
        order = weka_order([round(mean / (y[rows].std() or 1), 11) for mean in means])
        columns += [np.isin(x, order[first:]) for first in range(1, count)]
    return np.column_stack(columns)


def root5(y):
    return (y - y[0]).var() ** 0.2


def best_split(x, y, rows):
    """Return the column and the threshold, or None, and the rows in the order that the children inherit."""
    best, least, n = None, np.inf, len(rows)
    for column in range(x.shape[1]):
        ordered = rows[np.argsort(x[rows, column], kind="stable")]
        values = x[ordered, column]
        for left in range(max(1, n // 5) + 1, n - max(1, n // 5)):
            if values[left] - values[left - 1] >= 1e-6:
                cost = (left * root5(y[ordered[:left]]) + (n - left) * root5(y[ordered[left:]])) / n / root5(y[rows])
                if cost < least - TIE:
                    best, least = (column, (values[left - 1] + values[left]) / 2), cost
    return best, rows


def grow(x, y, rows, sigma, min_split):
    node = Node(rows)
    if len(rows) >= min_split and root5(y[rows]) > 0 and y[rows].std() >= 0.05 * sigma:
        split, node.rows = best_split(x, y, rows)
        if split:
            node.column, node.threshold = split
            left = x[node.rows, node.column] <= node.threshold
            node.children = [grow(x, y, node.rows[side], sigma, min_split) for side in (left, ~left)]
    return node


def apply(model, x):
    return x @ model[:-1] + model[-1]


def fit(x, y, columns):
    """Return the model, the strength of each of the columns, and the squared error."""
    mean, deviation = x[:, columns].mean(axis=0), x[:, columns].std(axis=0, ddof=1) if columns else 1
    z = (x[:, columns] - mean) / deviation
    solution = np.linalg.solve(z.T @ z + 1e-8 * np.eye(len(columns)), z.T @ (y - y.mean()))
    model = np.zeros(x.shape[1] + 1)
    model[columns], model[-1] = solution / deviation, y.mean() - (solution / deviation) @ mean
    strength = np.abs(solution) / y.std(ddof=1) if columns else solution
    return model, strength, max(((apply(model, x) - y) ** 2).sum(), 1e-13 * len(y) * y.var())


def without(columns, chosen):
    return [column for place, column in enumerate(columns) if place != np.argmax(chosen)]


def linear_model(x, y, columns):
    model, strength, error = fit(x, y, columns)
    while columns and strength.max() > 1.5 + TIE:
        columns = without(columns, strength >= strength.max() - TIE)
        model, strength, error = fit(x, y, columns)
    full_error, freedom, least = error, len(y) - len(columns) - 1, len(y) + len(columns) + 1
    while columns:
        columns = without(columns, strength <= strength.min() + TIE)
        smaller, strength, error = fit(x, y, columns)
        if (cost := error / full_error * freedom + 2 * (len(columns) + 1)) >= least - TIE:
            break
        model, least = smaller, cost
    return model


def finish(node, x, y, sigma, settings):
    """Fit and prune a subtree. Return the columns that it tested as grown, its squared error and its parameters."""
    below = [finish(child, x, y, sigma, settings) for child in node.children]
    tested = {node.column}.union(*(own[0] for own in below)) if below else set()
    node.model = linear_model(x[node.rows], y[node.rows], [] if settings.get("constant_leaves") else sorted(tested))
    own = ((apply(node.model, x[node.rows]) - y[node.rows]) ** 2).sum(), 1 + np.count_nonzero(node.model[:-1])
    if not below:
        return tested, *own
    subtree, n = (below[0][1] + below[1][1], 1 + below[0][2] + below[1][2]), len(node.rows)
    as_leaf, as_tree = (np.sqrt(e / n) * ((n + 2 * v) / (n - v) if n > v else 10) for e, v in (own, subtree))
    if not settings.get("no_pruning") and (as_leaf * (1 - TIE) <= as_tree or as_leaf < 1e-5 * sigma):
        node.children = []
        return tested, *own
    return tested, *subtree


def leaves(node, x, smoothing):
    """Yield, from left to right, each leaf's training rows, which rows of `x` reach it, and its model."""
    if not node.children:
        yield node.rows, np.ones(len(x), bool), node.model
    for side, child in enumerate(node.children):
        n = len(child.rows)
        for rows, reach, model in leaves(child, x, smoothing):
            passed = (x[:, node.column] > node.threshold) == side
            yield rows, reach & passed, (n * model + smoothing * node.model) / (n + smoothing)


def predictions(table, rows, learner, **settings):
    """Learn from the given labelled rows. Return the number of leaves or rules, and a prediction for every row."""
    x, y, rules = encoded(table, rows), table.target.values, []
    while len(rows):
        root = grow(x, y, rows, y[rows].std(), settings.get("min_split", 4))
        finish(root, x, y, y[rows].std(), settings)
        found = list(leaves(root, x, 0 if settings.get("no_smoothing") else 15))
        found = found if learner == "m5p" else [max(found, key=lambda leaf: len(leaf[0]))]
        rules += found
        rows = root.rows[~np.any([reach for _, reach, _ in found], axis=0)[root.rows]]
    return len(rules), np.select([reach for _, reach, _ in rules], [apply(model, x) for _, _, model in rules])
