"""The parent model's answers: on the user's texts, and on generated text that is replayed."""

from random import Random

import polars as pl

from umbrage.datasets import YES
from umbrage.models import Model
from umbrage.models.probabilities import probabilities
from umbrage.models.runtimes import Explainer
from umbrage.text.lexicon import english
from umbrage.text.windows import window_texts
from umbrage.training.generated import dilute, generate
from umbrage.training.progress import progress_bar
from umbrage.training.spans import SPANS, cleaned

# Generated text is clear-cut and narrow, and a model drifts most on the texts that it doubts.
# So this share of the replay is spliced nonsense: the more doubtful half of what is drawn.
_SPLICED_SHARE = 0.6
_STRAY_WORD_SHARE = 0.15
# Long and calm, half of it with one bad line.
_DILUTED_SHARE = 0.03
_ROWS_AT_ONCE = 1_000


def by_parent(output: str) -> str:
    """The column with the parent's answer."""
    return f"parent_{output}"


def replay_of(parent: Model, rows: int, seed: int, quiet: bool) -> pl.DataFrame:
    """Generated texts of every kind, cleaned, shuffled, and labelled by the parent alone."""

    def answered(texts: pl.Series) -> pl.DataFrame:
        return with_answers(cleaned(texts.to_frame("text"), parent.manifest.profile), parent, quiet)

    pool, random = generate("train", seed), Random(seed)
    count = 1 + int(rows * _SPLICED_SHARE)
    words = sorted(english())
    drawn = answered(pl.Series(_spliced(pool["text"], words, random) for _ in range(2 * count)))
    doubtful = drawn.sort((pl.col(by_parent("offensive")) - YES).abs(), "text").head(count)
    bad, calm = pool.filter(offensive=1), pool.filter(offensive=0)
    diluted = dilute(bad, calm, 1 + int(rows * _DILUTED_SHARE / 2), seed)
    plain = answered(pl.concat([diluted["text"], pool["text"]]).head(max(1, rows - count)))
    replay = pl.concat([doubtful, plain]).sample(fraction=1, shuffle=True, seed=seed)
    return replay.with_columns(**{name: by_parent(name) for name in parent.manifest.outputs})


def _spliced(texts: pl.Series, vocabulary: list[str], random: Random) -> str:
    words: list[str] = []
    for _ in range(random.randint(2, 4)):
        source = texts[random.randrange(len(texts))].split()
        start = random.randint(0, len(source) // 2)
        words += source[start : start + random.randint(3, 9)]
    words = [random.choice(vocabulary) if random.random() < _STRAY_WORD_SHARE else w for w in words]
    return " ".join(["@user"] * random.choice((0, 0, 1, 1, 2)) + words)


def with_answers(examples: pl.DataFrame, parent: Model, quiet: bool) -> pl.DataFrame:
    """Cleaned examples with the parent's answers, each cut to the window that it finds worst.

    The answers are those of its weights, before calibration, so learning them changes nothing and
    its calibration stays true.
    """
    parts = []
    brief = len(examples) <= _ROWS_AT_ONCE
    with progress_bar("asking the base", len(examples), 0, quiet or brief) as advance:
        for part in examples.iter_slices(_ROWS_AT_ONCE):
            parts.append(_answered(part, parent))
            advance(len(part))
    return pl.concat(parts)


def _answered(examples: pl.DataFrame, parent: Model) -> pl.DataFrame:
    size, overlap = parent.manifest.windows.size, parent.manifest.windows.overlap
    pieces = [window_texts(text, size, overlap) for text in examples["text"]]
    rows = examples.with_row_index("row").with_columns(text=pl.Series(pieces)).explode("text")
    outputs = parent.manifest.outputs
    scores = probabilities(parent.runtime.logits(rows["text"]), outputs)
    rows = rows.hstack(pl.DataFrame(scores, [by_parent(name) for name in outputs], orient="row"))
    offence = pl.col(by_parent("offensive"))
    worst = rows.filter((pl.int_range(pl.len()) == offence.arg_max()).over("row")).drop("row")
    blamed = [
        _blamed(parent, text) if score >= YES else None
        for text, score in worst.select("text", offence).rows()
    ]
    return worst.with_columns(spans=pl.Series(blamed, dtype=SPANS))


def _blamed(parent: Model, text: str) -> list[list[int]] | None:
    if not isinstance(parent.runtime, Explainer):
        return None
    return list(map(list, parent.runtime.blame([text], YES)[0]))
