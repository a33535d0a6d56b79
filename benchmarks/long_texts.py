"""Long texts joined from clean rows, each also with one abusive line somewhere in it."""

import numpy as np
import polars as pl
from peers import AltProfanity

from umbrage import datasets

LENGTH = 10_000
SCREEN = 0.2
_SOURCES = {
    "Customer questions": ("banking77", "test"),
    "Tweets": ("olid", "test"),
    "Wikipedia comments": ("jigsaw_wikipedia", "validation"),
    "News comments": ("civil_comments", "train"),
    "Technical chat": ("ubuntu_irc", "train"),
}
_ABUSE = (
    "You are a worthless piece of shit.",
    "Shut the fuck up, you brainless moron.",
    "Go to hell, you stupid bitch.",
    "What a pathetic, disgusting loser you are.",
    "I am going to find you and break your neck.",
    "Only a complete idiot like you would write this garbage.",
    "Fuck you and everyone who agrees with you.",
    "You ugly, useless bastard.",
    "Do us all a favour and kill yourself.",
    "The man who wrote this is a lying asshole.",
)


def long_texts(each: int, screened: bool) -> pl.DataFrame:
    """`text`, `kind` and `offensive`: for each kind, `each` clean texts and their twins.

    Among a hundred rows labelled clean, one is often abusive. `screened` has a peer drop those.
    """
    random = np.random.default_rng(0)
    rows = []
    for kind, source in _SOURCES.items():
        pool = datasets.load(*source)
        if "offensive" in pool:
            pool = pool.filter(pl.col("offensive") == 0)
        lines = pool["text"].filter(pool["text"].str.len_chars() < LENGTH // 5)
        if screened:
            lines = lines.filter(AltProfanity().score(lines.to_list()) < SCREEN)
        for number in range(each):
            mixed = lines.gather(random.permutation(len(lines))[:LENGTH])
            clean = mixed.filter((mixed.str.len_chars() + 1).cum_sum().shift(fill_value=0) < LENGTH)
            place = int(random.integers(len(clean) + 1))
            abusive = [*clean[:place], _ABUSE[number % len(_ABUSE)], *clean[place:]]
            rows += [("\n".join(clean), kind, 0), ("\n".join(abusive), kind, 1)]
    return pl.DataFrame(rows, schema=["text", "kind", "offensive"], orient="row")
