"""The words that a disguise may stand for: abuse, plain English, and any that a user lists."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import groupby
from math import log
from pathlib import Path
from string import ascii_lowercase

DATA = Path(__file__).parent / "data"
WILDCARD = "*"
LONGEST_WORD = 30

SECOND_PERSON = frozenset({"you", "your", "youre", "yourself", "yourselves", "urself"})
# What abuse is run together with. Any other word would take names apart: Slutsky, Dumbarton.
GLUE = SECOND_PERSON | frozenset(
    """a i u r am an as at be by do go he if im in is it me my no of on or so to up ur us we ya
    all and are big bag boy eat face get gonna head her him his hole holy its just like little lol
    mom mother mum now off out piece she should shut some son such that the them they this total
    what will""".split()  # noqa: SIM905
)
NEVER_LAST = frozenset({"a", "i", "r", "an", "as", "the", "is", "in", "on", "or", "son", "he"})
_CHAT = frozenset({"aww", "oof", "ooh", "oops", "lmao", "wtf", "omg", "dont", "cant", "wont"})
# The rank below which an English word counts as common.
COMMON = 3000
_REPEATED = re.compile(r"(?s)(.)(?=\1)")


@cache
def english() -> dict[str, int]:
    """English words and their ranks, the commonest first."""
    words = (DATA / "english.txt").read_text(encoding="utf-8").split()
    return {word: rank for rank, word in enumerate(words, 20)} | dict.fromkeys(GLUE | _CHAT, 20)


def _is_piece(word: str, rank: int) -> bool:
    # Rare words of three letters can be found in almost any name.
    return len(word) > 3 or rank < 1.5 * COMMON


def squeeze(word: str) -> str:
    return _REPEATED.sub("", word)


class Lexicon:
    """Look-ups for disguised words.

    Attributes:
        targets: Each spelling of a word worth disguising, and the word that it stands for.
        plain: Those that have no innocent reading as a name or a part of a word.
    """

    def __init__(self, listed: Iterable[str] = ()) -> None:
        self.targets: dict[str, str] = {}
        self.plain: set[str] = set()
        lines = (DATA / "abuse.txt").read_text(encoding="utf-8").splitlines()
        entries = " ".join(line for line in lines if not line.startswith("#")).split()
        plain_until = entries.index("[ambiguous]")
        for position, entry in enumerate(entries):
            if not entry.startswith("["):
                spellings = re.split("[=,]", entry)
                self.targets |= dict.fromkeys(spellings, spellings[0])
                self.plain.update(spellings if position < plain_until else ())
        for word in listed:
            self.targets[word] = word
            # A short word turns up by chance inside too many others.
            if len(word) > 4:
                self.plain.add(word)

    def knows(self, word: str) -> bool:
        return word in self.targets or word in english()

    def is_common(self, word: str) -> bool:
        return english().get(word, COMMON) < COMMON

    @cached_property
    def _by_length(self) -> dict[int, str]:
        words = defaultdict(list)
        for word in dict.fromkeys(self.targets.values()):
            words[len(word)].append(word)
        return {length: "".join(group) for length, group in words.items()}

    def fill(self, masked: str) -> str | None:
        """The first target that fits a word with wildcards, each standing for one letter."""
        size = len(masked)
        words = self._by_length.get(size, "")
        shown = [(place, letter) for place, letter in enumerate(masked) if letter != WILDCARD]
        if not shown:
            return None
        column = words[shown[0][0] :: size]
        row = -1
        while (row := column.find(shown[0][1], row + 1)) >= 0:
            word = words[row * size : (row + 1) * size]
            if all(word[place] == letter for place, letter in shown):
                return word
        return None

    @cached_property
    def _by_squeezed(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in self.targets:
            words[squeeze(word)].append(word)
        return words

    def unstretch(self, word: str) -> str | None:
        """The target that gives this word when some of its letters are repeated."""
        if not (alike := self._by_squeezed.get(squeeze(word))):
            return None
        runs = [len(list(run)) for _, run in groupby(word)]
        fitting = [
            target
            for target in alike
            if all(len(list(run)) <= n for (_, run), n in zip(groupby(target), runs, strict=True))
        ]
        return self.targets[max(fitting, key=len)] if fitting else None

    def split(self, letters: str, *, any_words: bool) -> list[str] | None:
        """The likeliest words that were run together, from all English or from abuse and glue."""
        ranks = english()
        best: dict[int, tuple[float, int]] = {0: (0.0, 0)}
        for start in range(len(letters)):
            if start not in best:
                continue
            for end in range(start + 1, min(start + self._longest, len(letters)) + 1):
                word = letters[start:end]
                if word in self.targets:
                    rank = 200
                elif word in GLUE or (any_words and word in ranks and _is_piece(word, ranks[word])):
                    rank = ranks[word]
                else:
                    continue
                cost = best[start][0] + log(rank) + 4
                if end not in best or cost < best[end][0]:
                    best[end] = (cost, start)
        end = len(letters)
        if end not in best:
            return None
        words = []
        while end:
            start = best[end][1]
            words.append(letters[start:end])
            end = start
        return words[::-1]

    @cached_property
    def _longest(self) -> int:
        return min(max(map(len, self.targets)), LONGEST_WORD)

    @cached_property
    def hints(self) -> list[str]:
        """Strings that make a word worth a closer look: it may be run together or stretched."""
        respelt = [spelling for spelling, word in self.targets.items() if spelling != word]
        stretched = [letter * 3 for letter in ascii_lowercase]
        like_handles = [f"@{word[1:]}" for word in self.targets if word[0] == "a" and word[2:]]
        hints = {*self.plain, *respelt, *stretched, *like_handles, "you", "urself"}
        return sorted(hint for hint in hints if len(hint) > 2)

    @cached_property
    def _hints_by_start(self) -> dict[str, tuple[str, ...]]:
        return {start: tuple(hints) for start, hints in groupby(self.hints, lambda hint: hint[:3])}

    def is_hinted(self, word: str) -> bool:
        find = self._hints_by_start.get
        for at in range(len(word) - 2):
            if (hints := find(word[at : at + 3])) and word.startswith(hints, at):
                return True
        return False
