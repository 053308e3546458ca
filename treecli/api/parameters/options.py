"""The options for reading, predicting and showing. Each is both a keyword of the API and a command's flag.

Nothing here imports numpy, so that help and completion are quick.
"""

from treecli.export.sql.dialects import DIALECTS
from treecli.learn.options import Option
from treecli.render.view import View

# These are the fields of `ReadOptions`.
FILE_FORMAT = (
    Option(("--delimiter",), str, "What separates the fields.", metavar="CHARACTER"),
    Option(("--decimal",), (".", ","), "The decimal mark."),
    Option(("--encoding",), str, "The encoding, if it is not UTF-8.", metavar="NAME"),
    Option(("--header",), bool, "Whether the first line names the columns.", negation="--no-header"),
    Option(("--sheet",), str, "The sheet of a workbook.  [default: the fullest]", metavar="NAME"),
    Option(("--missing",), list, "More spellings of a missing value; COLUMN=WORD is for one column.", metavar="WORDS"),
    Option(("--date",), list, "Read these columns as dates; COLUMN=dmy, =mdy or =%d%m%Y says how."),
)
READING = (
    Option(
        ("-c", "--class"),
        str,
        "The column to predict: a name, a position from 1, first or last.  [default: last]",
        metavar="COLUMN",
        keyword="target",
    ),
    *FILE_FORMAT,
    Option(("--nominal",), list, "Read these columns as nominal."),
    Option(("--numeric",), list, "Read these columns as numeric."),
    Option(("--ignore",), list, "Leave these columns out."),
    Option(("--group",), str, "Keep the rows with one value of this column in one fold.", metavar="COLUMN"),
    Option(("--weight",), str, "The column that holds the rows' weights.", metavar="COLUMN"),
)
READING_NEW_ROWS = (
    *FILE_FORMAT,
    Option(("--ignore",), list, "Go on without these columns, as if their values were missing."),
)

# A saved model is shown and used with this. Where a model is learned, it is an option of the learner.
POSITIVE = Option(("--positive",), str, "The class of interest.  [default: the model's]", metavar="LABEL")

# These are the arguments of `PredictionColumns`.
PREDICTING = (
    Option(("--probabilities",), bool, "Add a column p_CLASS for each class."),
    Option(("--why",), bool, "Add the rule that decided. If a missing value involves several, it is the main one."),
    Option(("--segment",), bool, "Add the number of the deciding leaf or rule."),
)
RANKING_ROWS = (
    Option(("--threshold",), float, "Predict the positive class from this probability up.", low=0, high=1, metavar="P"),
    Option(("--top",), str, "Keep only the rows that are likeliest to be positive, highest first.", metavar="N|N%"),
)

# These are fields of `View`.
SHOWING_TREES = (
    Option(("--depth",), int, "Show the tree only down to this depth.", low=0),
    Option(("--direction",), ("down", "right"), "The way that a drawn tree grows.", View.direction),
    Option(("--member",), int, "Show only this tree of an ensemble.", low=1),
)
SHOWING_RULES = (
    Option(("--only-class",), str, "Show only the rules for this class.", metavar="CLASS"),
    Option(
        ("--min-support",),
        float,
        "Show only rules that cover at least this many rows or, if below 1, this share of them.",
        low=0,
    ),
    Option(
        ("--min-confidence",), float, "Show only rules with at least this confidence.", low=0, high=1, metavar="SHARE"
    ),
    Option(
        ("--sort",),
        ("number", "coverage", "confidence", "lift", "rate", "class", "mean"),
        "Show the rules in this order.",
    ),
)
SHOWING_ANY_MODEL = (
    Option(("--importance",), bool, "Also chart how much each attribute matters."),
    Option(("--table",), str, "The table that SQL reads.", View.table, metavar="NAME"),
    Option(("--keep",), list, "The columns that SQL passes on."),
    Option(("--dialect",), tuple(DIALECTS), "The engine that runs the SQL.", View.dialect),
    Option(("--probabilities",), bool, "Give SQL a column p_CLASS for each class."),
    Option(("--segment",), bool, "Give SQL a column with the number of the deciding rule."),
    Option(
        ("--threshold",),
        float,
        "Make an export predict the positive class from this probability up.",
        low=0,
        high=1,
        metavar="P",
    ),
)
SHOWING_MODELS = (*SHOWING_TREES, *SHOWING_RULES, *SHOWING_ANY_MODEL)
SHOWING_EXPLANATIONS = (
    Option(("--node",), int, "Explain only this node. The root is 0.", low=0),
    Option(("--depth",), int, "Explain the nodes down to this depth.", low=0),
    Option(("--attribute",), list, "Show the thresholds or values of these attributes at the node."),
    Option(("--rows",), bool, "List the node's rows, or put all of them in the HTML page."),
)

RANKING = Option(("--criterion", "--rank"), ("gain", "gain-ratio", "gini"), "What to rank the attributes by.", "gain")
CHARTS = ("confusion", "roc", "pr", "gains", "thresholds", "calibration", "predictions", "residuals")
BIN_LABELS = ("readable", "weka", "numbered")
RUNS = Option(("--runs",), int, "Repeat this many times, with the next seed each time.", low=1, high=10_000)
JOBS = Option(("--jobs",), int, "Use at most this many cores.  [default: all]", low=1, high=1024)
