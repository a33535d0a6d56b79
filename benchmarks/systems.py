"""Umbrage's models and the peers behind one face, for measuring accuracy."""

from collections.abc import Sequence
from functools import cache

import polars as pl
from common import label
from peers import THRESHOLD, AltProfanity, Detoxify

from umbrage import Detector
from umbrage.files import cache_folder
from umbrage.results import CATEGORIES, TARGETS, pick_target
from umbrage.tables import atomic_output


class Ours:
    def __init__(self, model: str) -> None:
        self.name = label(model)
        self.detector = Detector(model)

    def judge(self, texts: Sequence[str] | pl.Series) -> pl.DataFrame:
        """`judged`, the verdict on each output, and every `score_NAME`.

        A text that was not judged is not flagged, and scores 0. A category counts where it is
        listed; `targeted` and `target` are given whatever the verdict above, as OLID scores them.
        """
        table = self.detector.score(texts, all_scores=True).rename({"score": "score_offensive"})
        thresholds = self.detector.thresholds
        listed = pl.col("categories").list
        said = table.select(
            pl.col("offensive").fill_null(False),
            *(listed.contains(name).alias(name) for name in CATEGORIES if name in thresholds),
            pl.col("^score_.*$").fill_null(0),
            judged=pl.col("offensive").is_not_null(),
        )
        if "targeted" in thresholds:
            said = said.with_columns(targeted=pl.col("score_targeted") >= thresholds["targeted"])
        if TARGETS[0] in thresholds:
            scores = {name: said[f"score_{name}"].to_numpy() for name in TARGETS}
            said = said.with_columns(target=pick_target(scores, thresholds))
        return said


class Peer:
    """Its texts and scores are kept in the cache folder, since Detoxify takes minutes."""

    def __init__(self, kind: type[Detoxify | AltProfanity]) -> None:
        self.name = kind.name
        self._load = cache(kind)
        self._file = cache_folder() / "benchmarks" / f"{kind.name}.parquet"

    def judge(self, texts: Sequence[str] | pl.Series) -> pl.DataFrame:
        wanted = pl.DataFrame({"text": texts})
        scores = wanted.join(self._known(wanted), on="text", maintain_order="left").drop("text")
        return scores.select(pl.all() >= THRESHOLD, pl.all().name.prefix("score_"), judged=True)

    def _known(self, wanted: pl.DataFrame) -> pl.DataFrame:
        known = pl.read_parquet(self._file) if self._file.exists() else wanted.clear()
        new = wanted.unique().join(known, on="text", how="anti")
        if len(new):
            new = new.with_columns(**self._load().outputs(new["text"].to_list()))
            known = pl.concat([known, new], how="diagonal")
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with atomic_output(self._file, force=True) as temporary:
                known.write_parquet(temporary)
        return known
