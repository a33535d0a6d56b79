"""The rules of the `standard` profile, as data, in the order in which they apply.

A text goes through BEFORE, is cut at white space, has each token rewritten by the token rules, is
joined again with single spaces, and goes through AFTER. Polars runs the patterns of BEFORE, AFTER
and ODD_TOKEN too, so they keep to what Rust and Python read alike: listed characters, no
look-around, and none of \\b, \\d, \\s or \\w.
"""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from umbrage.text import characters
from umbrage.text.characters import EMOJI, FLAG_LETTERS, MARKS
from umbrage.text.disguises import join_letters, split_name, unmask
from umbrage.text.lexicon import Lexicon

HANDLE = "@user"
LINK = "http"


@dataclass(frozen=True)
class Rule:
    """Replace each match of `pattern` by a fixed string, or by a function of the matched text."""

    pattern: str
    replacement: str | Callable[[str], str]

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def replace(self, match: re.Match[str]) -> str:
        return self.replacement if isinstance(self.replacement, str) else self.replacement(match[0])

    def apply(self, text: str) -> str:
        return self.regex.sub(self.replace, text)


_SPACES = "\t-\r\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|code|del|ins|mark|small|big|sub|sup|strike|spoiler"
_BLOCK_TAGS = "br|p|div|li|ul|ol|pre|blockquote|img|h[1-6]"
_BB_TAGS = "b|i|u|s|url|img|code|color|size|font|quote|spoiler|center"

BEFORE = (
    Rule(f"[{_SPACES}]+", " "),
    # Markup that holds spaces would be cut apart with the tokens.
    Rule(
        f"<(?:{_INLINE_TAGS}|{_BLOCK_TAGS}) (?:[a-z]+=[^<>]*|/)>", lambda tag: tag.split()[0] + ">"
    ),
    Rule(r"(?:^| )\*\*[A-Za-z][^* ]* [^*]*\*\*(?:[ .,!?:]|$)", lambda bold: bold.replace("*", "")),
    Rule(f"[{EMOJI}\ufe0f](?: +[{EMOJI}])+", lambda run: run.replace(" ", "")),
)

# A token that has none of this, and no hint from the lexicon, only needs lower-casing.
ODD_TOKEN = "|".join(
    (
        r"""[^A-Za-z0-9.,!?'":;()%/-]""",
        "[A-Za-z][0-9]|[0-9][A-Za-z]|[A-Za-z0-9][-.,!?(%/]+[A-Za-z0-9]|[!(][A-Za-z]|%%|!%|%!",
        "URL|://",
        *(f"[{c}{c.upper()}]{{3}}" for c in "abcdefghijklmnopqrstuvwxyz"),
        *(f"[{c}]{{4}}" for c in ".,!?'\":;()%/-"),
    )
)


def token_rules(lexicon: Lexicon) -> tuple[Rule, ...]:
    read = partial(unmask, lexicon=lexicon)
    return (
        Rule(r"&(?:amp;)*(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]{2,8});", _decode_entity),
        Rule("\u200d[♀♂]", ""),
        Rule(r"[^ -~]+", characters.plain_forms),
        Rule(f"(?s).?[{MARKS}]+", characters.unstack),
        Rule(f"[{FLAG_LETTERS}]+", characters.read_flags),
        Rule(f"(?i)</?(?:{_BLOCK_TAGS})/?>", " "),
        Rule(rf"(?i)</?(?:{_INLINE_TAGS})>|(?<!\[)\[/?(?:{_BB_TAGS})(?:=[^\[\]]*)?\]", ""),
        Rule(r"(?i:https?://|\bwww\.(?=\w))[!#-'*-;=?-Z_a-z~]*|\bURL\b", f" {LINK} "),
        Rule(r"\[USER\]|<@[!&]?\d+>", HANDLE),
        Rule(r"(?<![\w@$*!#%])@\w+(?![\w$*@]|!\w)", partial(_read_handle, lexicon=lexicon)),
        Rule(r"(?<![\w&#*@$%])#(?![\da-fA-F]+\b)\w+", partial(_read_hashtag, lexicon=lexicon)),
        # The widest reading first: f.u.c.k, then each half of sh1t-h3ad, then bare letters.
        Rule(r"""[^\s"':;)\[\]{}<>]+""", read),
        Rule(r"(?:[^\W_]|[@$*]|!(?=\w))+", read),
        Rule(r"(?<![\w*])(?:\*+|_+)(?=[^\W_])|`+|~~+|\|\|(?=\w)|(?<=\S)\|\|", ""),
        Rule(r"(?<=[^\W_]{2})(?:\*{1,2}|_+)(?![\w*])|(?<=[.!?])[*_]+$", ""),
        Rule(r"(?<=[^\W\d_])\*\*(?=[^\W\d_]{2})|(?<=[^\W\d_]{2})\*\*(?=[^\W\d_])", ""),
        Rule(r"(?<![^\W_])[^\W\d_]+(?![^\W_])", read),
        Rule(f"[{EMOJI}]+", characters.name_emoji),
        Rule(r"([^\w\s]|_)\1{3,}", lambda run: run[:3]),
    )


def after_rules(lexicon: Lexicon) -> tuple[Rule, ...]:
    letter, gap = "[a-z0-9@$!*]", "[.,]? (?:[-._/|] )?"
    return (
        Rule(
            f"""(?:^| )["(]?{letter}(?:{gap}{letter}){{2,}}[.,!?")]{{0,4}}(?: |$)""",
            partial(_read_spaced, lexicon=lexicon),
        ),
        Rule(f"{HANDLE}(?: {HANDLE})+", HANDLE),
    )


def _decode_entity(entity: str) -> str:
    # Text that was escaped twice is common in exports.
    return html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", entity))


def _read_handle(handle: str, lexicon: Lexicon) -> str:
    """A handle becomes one token, unless it is a disguise (@ss) or the name is an insult."""
    if (word := unmask(handle, lexicon)) in lexicon.targets:
        return word
    name = unmask(handle[1:], lexicon)
    if name.lower() not in lexicon.targets and " " not in name:
        name = " ".join(unmask(part, lexicon) for part in split_name(handle[1:]))
    return HANDLE if lexicon.plain.isdisjoint(name.split()) else f"{HANDLE} {name}"


def _read_hashtag(hashtag: str, lexicon: Lexicon) -> str:
    name = hashtag[1:]
    if not name.isalpha() and (found := unmask(name, lexicon)) != name:
        return found
    return " ".join(split_name(name))


def _read_spaced(run: str, lexicon: Lexicon) -> str:
    core = run.lstrip(' "(').rstrip(' .,!?")')
    letters = re.sub(r"[-.,_/| ]", "", core)
    # Stars between all the letters separate them.
    if set(letters[1::2]) == {"*"}:
        letters = letters[::2]
    found = join_letters(letters, lexicon)
    return run.replace(core, found, 1) if found else run
