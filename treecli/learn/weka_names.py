"""The names of Weka's classifiers, with or without their packages."""

# These give Weka's results.
SAME = {
    "trees.J48": "j48",
    "trees.M5P": "m5p",
    "rules.PART": "part",
    "rules.JRip": "ripper",
    "rules.OneR": "oner",
    "rules.ZeroR": "zeror",
    "rules.M5Rules": "m5rules",
    "meta.AdaBoostM1": "adaboost",
    "meta.Bagging": "bagging",
}
# Without -W, Weka builds these around other learners than J48.
DEFAULT_BASES = {"adaboost": "DecisionStump", "bagging": "REPTree"}
# For each of these, this is the nearest learner with its options, and how that differs.
NEAREST = {
    "trees.Id3": ("id3", "also takes numeric attributes and missing values, and leaves no row unclassified"),
    "trees.SimpleCart": ("cart", "is the same method, but may prune to another tree"),
    "trees.DecisionStump": ("stump", "has no third branch for missing values"),
    "trees.RandomForest": ("forest", "draws other samples and attributes, and splits by Gini impurity"),
    "trees.RandomTree": ("forest -I 1", "grows its tree on a bootstrap sample"),
    "trees.REPTree": ("cart -R -N 3 -M 2", "also prunes on a held-out third, but gives other trees"),
    "trees.BFTree": ("cart", "grows best first under --max-leaves"),
    "trees.J48graft": ("j48", "does not graft"),
    "rules.Prism": ("ripper", "also learns one rule at a time, but prunes them"),
    "meta.FilteredClassifier": ("j48 --discretize mdl", "has discretization as its only filter"),
}
# Options around any learner take the place of these.
AS_OPTIONS = {
    "meta.CostSensitiveClassifier": "--cost-matrix FILE --minimize-cost",
    "meta.CVParameterSelection": "--tune",
}
OUT_OF_SCOPE = (
    *("trees.LMT", "trees.HoeffdingTree", "rules.DecisionTable", "bayes.NaiveBayes", "bayes.BayesNet", "lazy.IBk"),
    *("functions.SMO", "functions.Logistic", "functions.LinearRegression", "functions.MultilayerPerceptron"),
    *("meta.LogitBoost", "meta.Stacking", "meta.Vote"),
)


def weka_class(spelling: str) -> str | None:
    """Return the package and name of the classifier of Weka's that is meant, if there is one."""
    for name in (*SAME, *NEAREST, *AS_OPTIONS, *OUT_OF_SCOPE):
        if f".weka.classifiers.{name}".lower().endswith(f".{spelling.lower().lstrip('.')}"):
            return name
    return spelling.removeprefix("weka.classifiers.") if spelling.startswith("weka.classifiers.") else None


def nearest_to(spelling: str) -> str | None:
    """Return the learner nearest to a classifier that is not offered: "" if none is near, None if it is not Weka's."""
    name = weka_class(spelling)
    return None if name is None else NEAREST.get(name, ("",))[0]


def why_not_offered(name: str) -> str:
    if name in NEAREST:
        learner, difference = NEAREST[name]
        return f"Weka's {name} is not offered; the nearest is {learner!r}, which {difference}"
    if name in AS_OPTIONS:
        return f"in place of Weka's {name}, give any learner {AS_OPTIONS[name]}"
    return f"Weka's {name} is not offered; the learners here make trees, rules and ensembles of trees"
