"""The estimators' parameters, which come from the learners' tables of options."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from treecli.api.parameters.signatures import Described, describe
from treecli.support.errors import OptionError
from treecli.support.threads import thread_count, thread_limit


def with_options(options: Iterable[Described]) -> Any:
    """Put the options in the signature of a class's `__init__`, which is where scikit-learn looks for parameters."""

    def decorate[Estimator: type[BaseEstimator]](estimator: Estimator) -> Estimator:
        estimator._options = tuple(option.name for option in options)
        describe(estimator.__init__, options, documented=estimator)
        return estimator

    return decorate


def store_options(estimator: Any, options: dict[str, Any]) -> None:
    """Each is an attribute, and None stands for the learner's default."""
    if unknown := options.keys() - estimator._options:
        raise TypeError(f"{type(estimator).__name__}() got an unexpected keyword argument {min(unknown)!r}")
    vars(estimator).update(dict.fromkeys(estimator._options) | options)


def given_options(estimator: Any) -> dict[str, Any]:
    return {name: value for name in estimator._options if (value := getattr(estimator, name)) is not None}


def cores(n_jobs: Any) -> AbstractContextManager[None]:
    """None and -1 are all the cores, and -2 is all but one."""
    if not (n_jobs is None or (isinstance(n_jobs, int | np.integer) and n_jobs)):
        raise OptionError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}")
    jobs = int(n_jobs or -1)
    return thread_limit(jobs if jobs > 0 else max(thread_count() + 1 + jobs, 1))
