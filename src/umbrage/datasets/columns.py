"""Finding the columns of a user's table that hold its ids and labels."""

from collections.abc import Sequence

import polars as pl

from umbrage.datasets import labels
from umbrage.datasets.labels import plain_heading
from umbrage.errors import InputError
from umbrage.results import OUTPUTS, STATUSES, TARGETS, VERDICT_COLUMNS
from umbrage.tables import cells

PREFIX = "umbrage_"
_OURS = {*VERDICT_COLUMNS, "spans", *(f"score_{name}" for name in OUTPUTS)}
_LEVEL_B = ("targeted", "is targeted", "subtask b", "level b", "task b")
_LEVEL_C = ("target", "subtask c", "level c", "task c")
_FILLERS = {
    "is",
    "it",
    "this",
    "true",
    "my",
    "our",
    "human",
    "manual",
    "final",
    "correct",
    "ground",
}


def verdict_columns(table: pl.DataFrame) -> list[str]:
    """The columns that Umbrage itself wrote, known even after some were deleted."""
    bare = {name.lower(): name for name in table.columns if name.lower() in _OURS}
    statuses = set(labels.spellings(cells(table, bare["status"]))) if "status" in bare else set()
    ours = len(bare) > 1 and bool(statuses) and statuses <= set(STATUSES)
    if not ours and {"offensive", "score"} <= bare.keys():
        scores = labels.read_answers(cells(table, bare["score"]))
        ours = scores is not None and scores.is_between(0, 1, closed="none").any()
    prefixed = [name for name in table.columns if name.lower().startswith(PREFIX)]
    return [*prefixed, *(bare.values() if ours else ())]


def find_id_column(table: pl.DataFrame) -> str | None:
    """The column `id`, or else the only one like `comment_id` that has no repeats."""
    if exact := [name for name in table.columns if plain_heading(name) == "id"]:
        return exact[0]
    like = [name for name in table.columns if plain_heading(name).endswith(" id")]
    unique = [name for name in like if cells(table, name).is_unique().all()]
    return unique[0] if len(unique) == 1 else None


def find_label_column(table: pl.DataFrame, columns: Sequence[str]) -> str | None:
    """The one of `columns` that plainly holds level A labels, or None if none does."""
    words = {name: set(labels.spellings(cells(table, name)).values()) for name in columns}
    filled = [name for name in columns if words[name] and not is_lower_level(table, name)]

    def headed(known: frozenset[str]) -> list[str]:
        parts = {
            name: [w for w in plain_heading(name).split() if w not in _FILLERS] for name in filled
        }
        return [n for n, p in parts.items() if " ".join(p) in known or (p and set(p) <= known)]

    def says_so(name: str) -> bool:
        meanings = {labels.offence_of(word) for word in words[name]}
        return None not in meanings and 1.0 in meanings

    alone = len(columns) == 1 and table.width <= 3  # Beside the text and perhaps an id.
    kinds = [name for name in filled if plain_heading(name) in labels.CATEGORY_NAMES]
    for found in (
        headed(labels.LABEL_HEADINGS),
        [
            name
            for name in headed(labels.OFFENCE_WORDS | labels.LABEL_HEADINGS)
            if name not in kinds
        ],
        [name for name in filled if says_so(name)],
        [name for name in filled if alone or plain_heading(name) == "target"],
    ):
        if len(found) > 1:
            raise InputError(
                f"More than one column could hold the labels: {', '.join(found)}. "
                "Choose one with --label-column NAME."
            )
        if found:
            return found[0]
    return None


def is_lower_level(table: pl.DataFrame, name: str) -> bool:
    """Whether a column holds level B or C. `target` is as often a name for the main label."""
    heading = plain_heading(name)
    return heading in _LEVEL_B or (
        heading in _LEVEL_C and labels.read_targets(cells(table, name)) is not None
    )


def read_optional_labels(
    table: pl.DataFrame, columns: Sequence[str]
) -> tuple[dict[str, pl.Series], list[str]]:
    """Levels B and C and the categories by output, and notes on what was and was not taken."""
    found: dict[str, pl.Series] = {}
    taken, notes = [], []
    one_a_target = set(TARGETS) <= {plain_heading(name) for name in columns}
    for name in columns:
        heading = plain_heading(name)
        output = labels.CATEGORY_NAMES.get(heading.removeprefix("is "))
        if heading in _LEVEL_B:
            output = "targeted"
        elif heading in TARGETS and one_a_target:
            output = heading
        if output:
            answers = labels.read_answers(cells(table, name))
            read = None if answers is None else {output: answers}
        elif heading in _LEVEL_C:
            read = labels.read_targets(cells(table, name))
        elif heading == "categories":
            read = labels.read_category_lists(cells(table, name))
        else:
            continue
        if read is None:
            notes.append(f"The column '{name}' was not used: it has labels that are not known.")
        elif any(values.count() for values in read.values()):
            found = read | found
            taken.append(f"'{name}'")
    if taken:
        notes.append(f"More labels from {', '.join(taken)}.")
    return found, notes
