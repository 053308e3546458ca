"""The names that `import treecli` offers."""

from treecli.api.classifier import Classifier, load
from treecli.api.discretization import Discretization, discretize
from treecli.api.evaluation import Report, cross_validate, train_and_test
from treecli.api.experiments import Comparison, experiment
from treecli.api.explanation import Explanation, explain
from treecli.api.inspection import Profile, inspect
from treecli.api.reading import sample
from treecli.api.training import train

__all__ = [
    "Classifier",
    "Comparison",
    "Discretization",
    "Explanation",
    "Profile",
    "Report",
    "cross_validate",
    "discretize",
    "experiment",
    "explain",
    "inspect",
    "load",
    "sample",
    "train",
    "train_and_test",
]
