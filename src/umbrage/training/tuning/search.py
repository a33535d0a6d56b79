"""A search over a recipe's settings. It keeps no state, so it resumes from its trials alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

# When so many draws in a row have all been tried, there is nothing left to try.
_MOST_DRAWS = 50


@dataclass(frozen=True)
class Trial:
    """Changes to a recipe's settings, and how the model did on validation data."""

    settings: dict[str, Any]
    macro_f1: float
    seconds: float


@dataclass(frozen=True)
class Search:
    """A way to choose the next settings.

    Attributes:
        propose: Given the finished trials and a seed, the changes to try next; None when done.
        trials: How many to run unless the user says; None runs until `propose` is done.
    """

    label: str
    propose: Callable[[Sequence[Trial], int], dict[str, Any] | None]
    trials: int | None = None


class Steps(NamedTuple):
    """The numbers from `low` to `high`, `step` apart."""

    low: float
    high: float
    step: float

    def value(self, place: float) -> float:
        return round(self.low + int(place) * self.step, 10)

    def place(self, value: float) -> int:
        return round((value - self.low) / self.step)


# For each setting, a range or a list of choices.
Space = Mapping[str, Steps | list[Any]]


def tpe(space: Space, trials: int = 30) -> Search:
    """Hyperopt's tree-structured Parzen estimator."""
    return Search("TPE", lambda done, seed: _suggest(space, done, seed), trials)


def _suggest(space: Space, done: Sequence[Trial], seed: int) -> dict[str, Any] | None:
    """Settings that have not been tried, since the same settings would give the same model."""
    import hyperopt
    from hyperopt.fmin import generate_trials_to_calculate

    def dimension(name: str, values: Steps | list[Any]) -> Any:
        if not isinstance(values, Steps):
            return hyperopt.hp.choice(name, range(len(values)))
        last = int((values.high - values.low) / values.step + 1e-9)
        return hyperopt.hp.quniform(name, -0.499, last + 0.499, 1)

    domain = hyperopt.Domain(None, {name: dimension(name, space[name]) for name in space})
    history = generate_trials_to_calculate(
        [{name: _place(space[name], trial.settings[name]) for name in space} for trial in done]
    )
    history.refresh()
    for record, trial in zip(history.trials, done, strict=True):
        record["state"] = hyperopt.JOB_STATE_DONE
        record["result"] = {"status": hyperopt.STATUS_OK, "loss": -trial.macro_f1}
    tried = [trial.settings for trial in done]
    for draw in np.random.default_rng([seed, len(done)]).integers(2**31, size=_MOST_DRAWS):
        [record] = hyperopt.tpe.suggest([len(done)], domain, history, int(draw), verbose=False)
        places = record["misc"]["vals"]
        settings = {name: _value(space[name], places[name][0]) for name in space}
        if settings not in tried:
            return settings
    return None


def _place(values: Steps | list[Any], value: Any) -> int:
    return values.place(value) if isinstance(values, Steps) else values.index(value)


def _value(values: Steps | list[Any], place: float) -> Any:
    return values.value(place) if isinstance(values, Steps) else values[int(place)]
