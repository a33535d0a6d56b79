"""Grid search, and a greedy search over sets of features."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from umbrage.training.tuning.search import Search, Trial

Changes = dict[str, Any]
Grid = Mapping[str, Sequence[Any]]
# Gives the settings to try in order, and may ask for the score of any that it has given.
Plan = Callable[[Callable[[Changes], float]], Iterator[Changes]]


def grid(values: Grid) -> Search:
    """Every combination of the values."""
    return _following("grid", lambda _: iter(_points(values)))


def grid_and_greedy(values: Grid, features: Sequence[str], start: Sequence[str]) -> Search:
    """The grid on the features in `start`; then greedy forward selection; then the grid again."""

    def plan(score: Callable[[Changes], float]) -> Iterator[Changes]:
        def with_features(point: Changes, chosen: Sequence[str]) -> Changes:
            return point | {"features": ",".join(name for name in features if name in chosen)}

        first = [with_features(point, start) for point in _points(values)]
        yield from first
        point = max(first, key=score)
        chosen: list[str] = []
        best = -1.0
        while steps := {n: with_features(point, [*chosen, n]) for n in features if n not in chosen}:
            yield from steps.values()
            name = max(steps, key=lambda name: score(steps[name]))
            if score(steps[name]) <= best:
                break
            chosen.append(name)
            best = score(steps[name])
        yield from (with_features(point, chosen) for point in _points(values))

    return _following("grid, and greedy forward selection of features", plan)


def _points(values: Grid) -> list[Changes]:
    return [dict(zip(values, point, strict=True)) for point in product(*values.values())]


def _following(label: str, plan: Plan) -> Search:
    """A search that goes through the plan again each time, up to what has not been tried."""

    def propose(done: Sequence[Trial], _seed: int) -> Changes | None:
        tried = [trial.settings for trial in done]
        steps = plan(lambda changes: done[tried.index(changes)].macro_f1)
        return next((changes for changes in steps if changes not in tried), None)

    return Search(label, propose)
