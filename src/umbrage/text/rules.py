"""The rules of the `standard` profile, as data, in the order in which they apply.

A text goes through BEFORE, is cut at spaces, has each token rewritten, is joined again with single
spaces, and goes through the after-rules. A token with a hint of abuse gets the token rules. Any
other gets the first of SHORTCUTS that fits, or the token rules if it is ODD, or just lower case.

Polars runs all but the token rules too, so they keep to what Rust and Python read alike: listed
characters, no look-around, and none of \\b, \\d, \\s or \\w. FOREIGN_WORD and the signs of the
token rules are read by Rust alone.
"""

import html
import re
from functools import lru_cache, partial

from umbrage.text import characters
from umbrage.text.characters import EMOJI, FLAG_LETTERS, LOOK_ALIKES, MARKS
from umbrage.text.disguises import join_letters, split_hashtag, split_name, unmask
from umbrage.text.lexicon import Lexicon
from umbrage.text.rewriting import Rule, Screened, Step, When, remembering

HANDLE = "@user"
LINK = "http"

_SPACES = "\t-\r\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|code|del|ins|mark|small|big|sub|sup|strike|spoiler"
_BLOCK_TAGS = "br|p|div|li|ul|ol|pre|blockquote|img|h[1-6]"
_BB_TAGS = "b|i|u|s|url|img|code|color|size|font|quote|spoiler|center"
# Most emoji, without the skin tones: they have no plainer form.
_PLAIN_EMOJI = "\U0001f300-\U0001f3fa\U0001f400-\U0001faff"

_URL_TAIL = "[!#-'*-;=?-Z_a-z~]*"
# Digits stand for letters only in ones and twos, and then seldom 2, 6, 8 or 9.
_NUMBER = "(?:[0-9]?[2689][0-9]?|[0-9]{3,4})"
_NO_LEET = f"(?:[A-Za-z_]{{3,30}}|[A-Za-z_]{{0,30}}{_NUMBER}[A-Za-z_]{{1,30}})[0-9]*"
_CLOSING = """[.,!?:;"')]{0,3}$"""
# Too short to need splitting, and no colour such as #fff.
_SHORT_NAME = "[G-Zg-z][A-Za-z]{0,7}|[A-Fa-f]{1,2}[G-Zg-z][A-Za-z]{0,5}"
_CAMEL_CASE = "[A-Za-z]{0,20}(?:[a-z][A-Z]|[A-Z][A-Z][a-z])[A-Za-z]{0,40}"
_CUT_BY_SPACES = ("fuck", "bitch", "cunt", "idiot", "stupid", "nigger", "faggot", "retard", "slut")

BEFORE = (
    When.any_of(
        Rule(f"[{_SPACES}]+", " "),
        # Markup that holds spaces would be cut apart with the tokens.
        Rule(
            f"<(?:{_INLINE_TAGS}|{_BLOCK_TAGS}) (?:[a-z]+=[^<>]*|/)>",
            lambda tag: tag.split()[0] + ">",
        ),
        Rule(r"(?:^| )\*\*[A-Za-z][^* ]* [^*]*\*\*(?:[ .,!?:]|$)", lambda b: b.replace("*", "")),
        Rule(f"[{EMOJI}\ufe0f](?: +[{EMOJI}])+", lambda run: run.replace(" ", "")),
    ),
)

# What is dropped from a token before the lexicon's hints are looked for in it.
HINT_BREAKS = "[-.,/_]"

# The commonest odd tokens, which Polars can then clean without Python.
SHORTCUTS = (
    When(
        f"""^(?:[".(“]|&#8220;)?@{_NO_LEET}{_CLOSING}""",
        Rule("@[A-Za-z0-9_]+", HANDLE),
        Rule("“|&#8220;", '"'),
    ),
    When(f'^https?://{_URL_TAIL}"?$', Rule('^[^"]+', LINK), Rule('"', ' "')),
    When(
        f"^#(?:{_SHORT_NAME}|{_CAMEL_CASE})[0-9]*{_CLOSING}",
        Rule("#", ""),
        Rule("([a-z])([A-Z0-9])", r"\1 \2"),
        Rule("([A-Z])([A-Z][a-z]|[0-9])", r"\1 \2"),
    ),
    When(
        f"^[“‘]?[A-Za-z]+(?:’[a-z]+|[.,!?]?[”’]|…$){_CLOSING}|^[“‘][A-Za-z]+{_CLOSING}",
        Rule("[‘’]", "'"),
        Rule("[“”]", '"'),
        Rule("…", "..."),
    ),
    When(
        "^[A-Za-z]*(?:[.]{3,}(?:[A-Za-z]+(?:'[a-z]+|,)?)?|[!?]{4,})\"?$",
        *(Rule(f"[{mark}]{{4,}}", mark * 3) for mark in ".!?"),
    ),
    When(f"^[$]?[0-9]+(?:[.,][0-9]+)?(?:[kKmM%]|st|nd|rd|th|[ap]m)?{_CLOSING}"),
)

ODD = "|".join(
    (
        r"""[^A-Za-z0-9.,!?'":;()%/-]|URL|://""",
        "[A-Za-z][0-9]|[0-9][A-Za-z]",
        "[A-Za-z][!?%(]+[A-Za-z]|[!(][a-z]{3}|%%|!%|%!|[A-Za-z]--+[A-Za-z]",
        # A word cut by punctuation has a short piece.
        "(?:^|[^A-Za-z])[A-Za-z]{1,2}[-.,/]+[A-Za-z]|[A-Za-z][-.,/]+[A-Za-z]{1,2}(?:[^A-Za-z]|$)",
        *(f"[{mark}]{{4}}" for mark in ".,!?'\":;()%/-"),
    )
)

# Greek, Cyrillic, Hebrew, Arabic, kana, Han and Hangul letters that have no plainer form.
_FOREIGN = "ΆΈ-ΊΌΎ-ΡΣ-ώЀ-џ\u05d0-\u05ea\u0621-\u064aぁ-ゖァ-ヺ一-\u9fa5가-힣"
_LIKE_LATIN = LOOK_ALIKES + LOOK_ALIKES.upper()
# It cannot pass for Latin, so the token rules change it only if it is hinted or stretched.
FOREIGN_WORD = f"^[{_FOREIGN}]*[{_FOREIGN}--{_LIKE_LATIN}][{_FOREIGN}]*{_CLOSING}"

# The token rules may leave spaces of any kind and number.
TIDY = (Rule(f"[ {_SPACES}]{{2,}}|[{_SPACES}]", " "), Rule("^ | $", ""))


def token_rules(lexicon: Lexicon) -> tuple[Screened, ...]:
    read = remembering(partial(unmask, lexicon=lexicon), most=1 << 13)
    entities = Rule(r"&(?:amp;)*(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]{2,8});", _decode_entity)
    forms = When(
        "[^ -~]",
        Rule("\u200d[♀♂]", ""),
        Rule("[^ -~]+", remembering(characters.plain_forms, most=1 << 12)),
        When(f"[{MARKS}]", Rule(f"(?s).?[{MARKS}]+", characters.unstack)),
        Rule(f"[{FLAG_LETTERS}]+", characters.read_flags),
    )
    tags = When(
        r"[<\[`]",
        Rule(f"(?i)</?(?:{_BLOCK_TAGS})/?>", " "),
        Rule(f"(?i)</?(?:{_INLINE_TAGS})>", ""),
        # In code, a[i] is an index.
        When(r"^\W*\[\w+[=\]]|\[/", Rule(rf"(?i)\[/?(?:{_BB_TAGS})(?:=[^\[\]]*)?\]", "")),
        Rule(r"\[USER\]|<@[!&]?\d+>", HANDLE),
        When("^[^`]*`[^`]*$", Rule(r"(?i)(?<=[a-z])`(?=(?:s|t|m|d|ll|re|ve)\b)", "'")),
    )
    links = When(
        "://|URL|[wW]{3}",
        Rule(rf"(?i:https?://|\bwww\.(?=\w)){_URL_TAIL}|\bURL\b", f" {LINK} "),
    )
    handles = Rule(
        r"@(?<![\w@$*#%]@)(?!\d+(?:[apAP][mM])?\b)\w+(?![\w$*@]|!\w)",
        partial(_read_handle, lexicon=lexicon),
    )
    hashtags = Rule(
        r"#(?<![\w&#*@$%]#)(?![\da-fA-F]+\b)\w+", partial(_read_hashtag, lexicon=lexicon)
    )
    # The widest reading first: f.u.c.k, then each half of sh1t-h3ad, then bare letters.
    symbols = When(
        r"[\w*@$][^\s'A-Za-z]+[\w*@$]|[\d*@$#%!(+]",
        Rule(r"""[^\s"':;)\[\]{}<>]+""", read),
        Rule(r"(?:[^\W_]|[@$*]|!(?=\w))+", read),
    )
    emphasis = When(
        "[*_`~|]",
        Rule(r"(\*\*|__)[^\W\d_]+\1", lambda bold: bold[2:-2]),
        Rule(r"(?<![\w*\])])(?:\*+|_+)(?=[^\W_])|`+|~~+|\|\|(?=\w)|(?<=\S)\|\|", ""),
        Rule(r"(?<=[^\W_]{2})(?:\*{1,2}|_+)(?![\w*])|(?<=[.!?])[*_]+$", ""),
    )
    letters = Rule(r"(?<![^\W_])[^\W\d_]+(?![^\W_])", read)
    emoji = Rule(f"[{EMOJI}]+", remembering(characters.name_emoji, most=1 << 12))
    return (
        Screened("&", entities),
        Screened(f"[^ -~{_PLAIN_EMOJI}]", forms),
        Screened(tags.pattern, tags),
        Screened(links.pattern, links),
        Screened("@", handles),
        Screened("#", hashtags),
        Screened(r"[\w\p{N}][^ 'A-Za-z]+[\w\p{N}]|[\d*@$#%!(+]", symbols),
        Screened(emphasis.pattern, emphasis),
        Screened(r"[\p{L}\p{N}--\x00-\x7f]", letters, on_hints=True),
        Screened(emoji.pattern, emoji),
        Screened("[^A-Za-z0-9 ]{4}", Rule(r"([^\w\s]|_)\1{3,}", lambda run: run[:3])),
    )


def after_rules(lexicon: Lexicon) -> tuple[Step, ...]:
    letter, gap = "[a-z0-9@$!*]", "[.,]? (?:[-._/|] )?"
    cut_words = "|".join(map(_with_a_space, _CUT_BY_SPACES))
    return (
        When.any_of(
            Rule(
                f"""(?:^| )["(]?{letter}(?:{gap}{letter}){{2,}}[.,!?")]{{0,4}}(?: |$)""",
                partial(_read_spaced, lexicon=lexicon),
            ),
            Rule(
                f"(?:^| )(?:{cut_words})(?:s|e[sdr]|ing)?(?:[ .,!?]|$)",
                lambda cut: cut[0] + cut[1:-1].replace(" ", "") + cut[-1],
            ),
        ),
        Rule(f"{HANDLE}(?: {HANDLE})+", HANDLE),
    )


def _with_a_space(word: str) -> str:
    """A pattern for the word with one or more spaces inside it."""
    ways = (f"{word[1:cut]} {' ?'.join(word[cut:])}" for cut in range(1, len(word)))
    return f"{word[0]}(?:{'|'.join(ways)})"


@lru_cache(maxsize=1 << 12)
def _decode_entity(entity: str) -> str:
    # Text that was escaped twice is common in exports.
    return html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", entity))


def _read_handle(handle: str, lexicon: Lexicon) -> str:
    """A handle becomes one token, unless it is a disguise (@ss) or the name is an insult."""
    if len(handle) < 12 and (word := unmask(handle, lexicon)) in lexicon.targets:
        return word
    name = unmask(handle[1:], lexicon)
    if name.lower() not in lexicon.targets and " " not in name:
        name = " ".join(unmask(part, lexicon) for part in split_name(handle[1:]))
    return HANDLE if lexicon.plain.isdisjoint(name.split()) else f"{HANDLE} {name}"


def _read_hashtag(hashtag: str, lexicon: Lexicon) -> str:
    name = hashtag[1:]
    if not name.isalpha() and (found := unmask(name, lexicon)) != name:
        return " " + found
    return " " + " ".join(split_hashtag(part, lexicon) for part in split_name(name))


def _read_spaced(run: str, lexicon: Lexicon) -> str:
    core = run.lstrip(' "(').rstrip(' .,!?")')
    letters = re.sub(r"[-.,_/| ]", "", core)
    # Stars between all the letters separate them.
    if set(letters[1::2]) == {"*"}:
        letters = letters[::2]
    found = join_letters(letters, lexicon)
    return run.replace(core, found, 1) if found else run
