"""The names that `import treecli` offers. Here their signatures get all the keywords that they take."""

from treecli.api.classifier import Classifier, load
from treecli.api.discretization import Discretization, discretize
from treecli.api.evaluation import Report, cross_validate, train_and_test
from treecli.api.experiments import Comparison, experiment
from treecli.api.explanation import Explanation, explain
from treecli.api.inspection import Profile, inspect
from treecli.api.parameters import options
from treecli.api.parameters.signatures import TUNING, describe, learner_options, of_keywords, of_options
from treecli.api.samples import sample
from treecli.api.training import train
from treecli.evaluate.options import RESAMPLING
from treecli.learn.catalog import EXPLAINED
from treecli.learn.discretize.options import ON_ITS_OWN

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

_READING, _LEARNING = of_keywords(*options.READING, options.JOBS), learner_options()
_RESAMPLING = of_keywords(*RESAMPLING)
_PREDICTING = of_keywords(
    options.POSITIVE, *options.PREDICTING, *options.RANKING_ROWS, *options.READING_NEW_ROWS, options.JOBS
)

describe(train, [*_READING, *TUNING, *_LEARNING])
describe(cross_validate, [*_RESAMPLING, *_READING, *TUNING, *_LEARNING])
describe(train_and_test, [*_READING, *TUNING, *_LEARNING])
describe(experiment, [*_RESAMPLING, *_READING, *TUNING, *_LEARNING])
describe(explain, [*_READING, *learner_options(learners=EXPLAINED)])
describe(inspect, _READING)
describe(discretize, [*of_options(ON_ITS_OWN), *_READING])
describe(Classifier.predict, _PREDICTING)
describe(Classifier.write_predictions, _PREDICTING)
describe(Classifier.evaluate, [*of_keywords(options.POSITIVE), *_READING])
describe(Classifier.export, of_keywords(options.POSITIVE, *options.SHOWING_MODELS, *options.READING))
describe(Classifier.rules, of_keywords(options.POSITIVE, *options.SHOWING_RULES, *options.READING))
describe(Classifier.plot, _READING)
describe(Explanation.export, of_keywords(*options.SHOWING_EXPLANATIONS))
