"""Text that remembers, through each rewrite, where its characters came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from umbrage.text.rules import Rule


@dataclass(slots=True)
class Tracked:
    """Character `i` of `text` came from `[starts[i], ends[i])` of the original."""

    text: str
    starts: list[int]
    ends: list[int]

    @staticmethod
    def of(text: str) -> "Tracked":
        return Tracked(text, list(range(len(text))), list(range(1, len(text) + 1)))

    @staticmethod
    def join(pieces: Sequence["Tracked"]) -> "Tracked":
        return Tracked(
            "".join(piece.text for piece in pieces),
            list(chain.from_iterable(piece.starts for piece in pieces)),
            list(chain.from_iterable(piece.ends for piece in pieces)),
        )

    def __getitem__(self, part: slice) -> "Tracked":
        return Tracked(self.text[part], self.starts[part], self.ends[part])

    def lower(self) -> "Tracked":
        return self._become(self.text.lower())

    def through(self, rules: Iterable[Rule]) -> "Tracked":
        for rule in rules:
            pieces, done = [], 0
            for match in rule.regex.finditer(self.text):
                if (new := rule.replace(match)) != match[0]:
                    pieces += [self[done : match.start()], self[slice(*match.span())]._become(new)]
                    done = match.end()
            if pieces:
                self = Tracked.join([*pieces, self[done:]])
        return self

    def _become(self, new: str) -> "Tracked":
        """Map letter to letter where the rewrite allows it, and otherwise to the whole."""
        old = self.text
        if len(new) == len(old) and new.count(" ") == old.count(" "):
            return Tracked(new, self.starts, self.ends)
        places = [at for at, character in enumerate(old) if character.isalnum()]
        if places and len(places) == sum(map(str.isalnum, new)):
            remaining, at, sources = iter(places), places[0], []
            for character in new:
                at = next(remaining) if character.isalnum() else at
                sources.append(at)
            return Tracked(new, [self.starts[i] for i in sources], [self.ends[i] for i in sources])
        first = min(len(old) - len(old.lstrip(" ")), len(old) - 1)
        last = max(len(old.rstrip(" ")) - 1, first)
        return Tracked(new, [self.starts[first]] * len(new), [self.ends[last]] * len(new))
