"""Tables for scikit-learn. Nominal values become ordinal codes, which is its fastest way to take them."""

import pandas as pd


def encoded(frame, categories):
    for name, values in categories.items():
        frame[name] = pd.Categorical(frame[name], values).codes
    return frame


def training_data(path):
    """Return the encoded inputs, the last column, and the values of each nominal attribute."""
    frame = pd.read_csv(path)
    target = frame.pop(frame.columns[-1])
    categories = {name: frame[name].dropna().unique() for name in frame.select_dtypes(exclude="number")}
    return encoded(frame, categories), target, categories
