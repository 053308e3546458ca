"""A made-up table of customers. Their chance of leaving follows a formula, and is drawn from a seed."""

import numpy as np
import pandas as pd


def churn_table(rows=3000, seed=1):
    random = np.random.RandomState(seed)  # Its numbers are the same in every version of numpy.
    contract = random.choice(["Month-to-month", "One year", "Two year"], rows, p=[0.5, 0.3, 0.2])
    tenure, charges = random.randint(1, 73, rows), random.uniform(20, 110, rows).round(2)
    complained = (random.random_sample(rows) < 0.15).astype(int)
    joined = np.datetime64("2024-01-01") + random.randint(0, 300, rows).astype("timedelta64[D]")
    logit = -3.6 + 1.7 * (contract == "Month-to-month") + 1.2 * (tenure < 13) + 1.4 * complained + 0.7 * (charges > 80)
    churn = np.where(random.random_sample(rows) < 1 / (1 + np.exp(-logit)), "Yes", "No")
    charges[random.random_sample(rows) < 0.05] = np.nan
    return pd.DataFrame(
        {
            "account": [f"A{seed}-{row:05}" for row in range(rows)],
            "joined": joined.astype(str),
            "contract": contract,
            "tenure": tenure,
            "charges": charges,
            "complained": complained,
            "churn": churn,
        }
    )


def write_files():
    """Write the files of docs/rates.md into the current folder, but never over a user's own."""
    later = churn_table(500, 2)
    tables = {"churn.csv": churn_table(), "next-month.csv": later.drop(columns="churn"), "later.csv": later}
    for name, table in tables.items():
        table.to_csv(name, index=False, mode="x")


if __name__ == "__main__":
    write_files()
