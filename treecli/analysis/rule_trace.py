"""The record of how a rule set was learned."""

from treecli.data.sample import Sample
from treecli.learn.learner import Learner


class RuleTrace:
    """It trains a model, and keeps the events that the learner reports as it does so."""

    def __init__(self, learner: Learner, sample: Sample) -> None:
        self._events: list[object] = []
        self.final = learner.fit(sample, self._events.append).scored(sample)

    def events[Event](self, kind: type[Event]) -> list[Event]:
        return [event for event in self._events if isinstance(event, kind)]
