"""The options that are not a learner's. Each is declared once, as a keyword of the API and as a command's flag.

Nothing here imports numpy, so that help and completion are quick.
"""

import math
from typing import NamedTuple


class Keyword(NamedTuple):
    name: str
    kind: type | tuple[str, ...]  # It is bool, int, float, str, list for several texts, or the words to choose from.
    help: str
    metavar: str = ""
    spellings: tuple[str, ...] = ()  # These are its flags, if they are not just the name with dashes.
    low: float = -math.inf
    high: float = math.inf

    @property
    def flags(self) -> tuple[str, ...]:
        return self.spellings or (f"--{self.name.replace('_', '-')}",)


Keywords = tuple[Keyword, ...]

# These are the fields of `ReadOptions`.
FILE_FORMAT = (
    Keyword("delimiter", str, "What separates the fields.", "CHARACTER"),
    Keyword("decimal", (".", ","), "The decimal mark."),
    Keyword("encoding", str, "The encoding, if it is not UTF-8.", "NAME"),
    Keyword("header", bool, "Whether the first line names the columns.", spellings=("--header/--no-header",)),
    Keyword("sheet", str, "The sheet of a workbook.  [default: the fullest]", "NAME"),
    Keyword("missing", list, "More spellings of a missing value; COLUMN=WORD is for one column.", "WORDS"),
    Keyword("date", list, "Read these columns as dates; COLUMN=dmy, =mdy or =%d%m%Y says how.", "COLUMNS"),
)
READING = (
    Keyword(
        "target",
        str,
        "The column to predict: a name, a position from 1, first or last.  [default: last]",
        "COLUMN",
        ("-c", "--class"),
    ),
    *FILE_FORMAT,
    Keyword("nominal", list, "Read these columns as nominal.", "COLUMNS"),
    Keyword("numeric", list, "Read these columns as numeric.", "COLUMNS"),
    Keyword("ignore", list, "Leave these columns out.", "COLUMNS"),
    Keyword("group", str, "Keep the rows with one value of this column in one fold.", "COLUMN"),
    Keyword("weight", str, "The column that holds the rows' weights.", "COLUMN"),
)
READING_NEW_ROWS = (
    *FILE_FORMAT,
    Keyword("ignore", list, "Go on without these columns, as if their values were missing.", "COLUMNS"),
)

# These are the fields of `Resampling`.
RESAMPLING = (
    Keyword("folds", int, "The number of cross-validation folds.  [default: 10]", "N", ("-x", "--folds")),
    Keyword("seed", int, "The seed that shuffles the rows.  [default: 1]", "N", ("-s", "--seed")),
    Keyword("leave_one_out", bool, "Cross-validate with a fold for each row."),
    Keyword(
        "split",
        float,
        "Train on this percentage of the rows, and test on the rest.",
        "PERCENT",
        ("--split", "-split-percentage"),
    ),
    Keyword("preserve_order", bool, "Do not shuffle before the split.", "", ("--preserve-order", "-preserve-order")),
    Keyword(
        "time",
        str,
        "Train on earlier rows and test on later ones, in 5 rolling folds or as -x says. Do not learn from the column.",
        "COLUMN",
    ),
)

# A saved model is shown and used with this. Where a model is learned, it is an option of the learner.
POSITIVE = Keyword("positive", str, "The class of interest.  [default: the model's]", "LABEL")

# These are the arguments of `PredictionColumns`.
PREDICTING = (
    Keyword("probabilities", bool, "Add a column p_CLASS for each class."),
    Keyword("why", bool, "Add the rule that decided. If a missing value involves several, it is the main one."),
    Keyword("segment", bool, "Add the number of the deciding leaf or rule."),
)
RANKING_ROWS = (
    Keyword("threshold", float, "Predict the positive class from this probability up.", "P", (), 0, 1),
    Keyword("top", str, "Keep only the rows that are likeliest to be positive, highest first.", "N|N%"),
)

DIALECTS = ("portable", "sqlite", "duckdb", "postgresql", "mysql", "spark", "bigquery", "snowflake", "sqlserver")

# These are fields of `View`.
SHOWING_TREES = (
    Keyword("depth", int, "Show the tree only down to this depth.", "N", low=0),
    Keyword("direction", ("down", "right"), "The way that a drawn tree grows.  [default: down]"),
    Keyword("member", int, "Show only this tree of an ensemble.", "N", low=1),
)
SHOWING_RULES = (
    Keyword("only_class", str, "Show only the rules for this class.", "CLASS"),
    Keyword(
        "min_support",
        float,
        "Show only rules that cover at least this many rows or, if below 1, this share of them.",
        "N",
        low=0,
    ),
    Keyword("min_confidence", float, "Show only rules with at least this confidence.", "SHARE", low=0, high=1),
    Keyword(
        "sort", ("number", "coverage", "confidence", "lift", "rate", "class", "mean"), "Show the rules in this order."
    ),
)
SHOWING_ANY_MODEL = (
    Keyword("importance", bool, "Also chart how much each attribute matters."),
    Keyword("table", str, "The table that SQL reads.  [default: data]", "NAME"),
    Keyword("keep", list, "The columns that SQL passes on.", "COLUMNS"),
    Keyword("dialect", DIALECTS, "The engine that runs the SQL.  [default: portable]"),
    Keyword("probabilities", bool, "Give SQL a column p_CLASS for each class."),
    Keyword("segment", bool, "Give SQL a column with the number of the deciding rule."),
    Keyword("threshold", float, "Make an export predict the positive class from this probability up.", "P", (), 0, 1),
)
SHOWING_MODELS = (*SHOWING_TREES, *SHOWING_RULES, *SHOWING_ANY_MODEL)
SHOWING_EXPLANATIONS = (
    Keyword("node", int, "Explain only this node. The root is 0.", "N", low=0),
    Keyword("depth", int, "Explain the nodes down to this depth.", "N", low=0),
    Keyword("attribute", list, "Show the thresholds or values of these attributes at the node.", "COLUMNS"),
    Keyword("rows", bool, "List the node's rows, or put all of them in the HTML page."),
)

RANKING = Keyword(
    "criterion",
    ("gain", "gain-ratio", "gini"),
    "What to rank the attributes by.  [default: gain]",
    spellings=("--criterion", "--rank"),
)
CHARTS = ("confusion", "roc", "pr", "gains", "thresholds", "calibration", "predictions", "residuals")
BIN_LABELS = ("readable", "weka", "numbered")
RUNS = Keyword("runs", int, "Repeat this many times, with the next seed each time.", "N", low=1, high=10_000)
JOBS = Keyword("jobs", int, "Use at most this many cores.  [default: all]", "N", low=1, high=1024)
