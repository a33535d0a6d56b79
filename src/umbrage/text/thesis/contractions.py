"""Contractions and chat slang, written out."""

import re
from collections.abc import Callable, Mapping

_NEGATED = "is are was were do does did has have had could should would must need"
_CONTRACTIONS = {
    "can't": "can not",
    "cant": "can not",
    "cannot": "can not",
    "won't": "will not",
    "shan't": "shall not",
    "ain't": "is not",
    "aint": "is not",
    "let's": "let us",
    "y'all": "you all",
    "im": "i am",
    "ive": "i have",
    "youre": "you are",
    "theyre": "they are",
    **{f"{verb}nt": f"{verb} not" for verb in _NEGATED.split()},
    **{f"{word}s": f"{word} is" for word in ("he", "she", "that", "what", "there")},
    # After any other word, 's is more likely a possessive.
    **{
        f"{word}'s": f"{word} is"
        for word in ("he", "she", "it", "that", "what", "who", "there", "here", "where", "how")
    },
}
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}
_ENDING = re.compile(rf"(?<=\w)(?:{'|'.join(_ENDINGS)})\b", re.IGNORECASE | re.ASCII)

_SLANG = {
    "af": "as fuck",
    "asap": "as soon as possible",
    "b4": "before",
    "bc": "because",
    "bf": "boyfriend",
    "brb": "be right back",
    "bs": "bullshit",
    "btw": "by the way",
    "cuz": "because",
    "dunno": "do not know",
    "ffs": "for fuck sake",
    "fyi": "for your information",
    "gf": "girlfriend",
    "gimme": "give me",
    "gonna": "going to",
    "gotta": "got to",
    "govt": "government",
    "gr8": "great",
    "gtfo": "get the fuck out",
    "idc": "i do not care",
    "idgaf": "i do not give a fuck",
    "idk": "i do not know",
    "ikr": "i know right",
    "ily": "i love you",
    "imho": "in my honest opinion",
    "imo": "in my opinion",
    "irl": "in real life",
    "jk": "just kidding",
    "kinda": "kind of",
    "kys": "kill yourself",
    "lemme": "let me",
    "lmao": "laughing my ass off",
    "lmfao": "laughing my fucking ass off",
    "lol": "laughing out loud",
    "mf": "motherfucker",
    "ngl": "not going to lie",
    "nvm": "never mind",
    "omfg": "oh my fucking god",
    "omg": "oh my god",
    "outta": "out of",
    "pls": "please",
    "plz": "please",
    "ppl": "people",
    "r": "are",
    "rn": "right now",
    "smh": "shaking my head",
    "stfu": "shut the fuck up",
    "tbh": "to be honest",
    "tf": "the fuck",
    "tho": "though",
    "thx": "thanks",
    "u": "you",
    "ur": "your",
    "wanna": "want to",
    "wtf": "what the fuck",
    "wth": "what the hell",
    "yall": "you all",
}


def _writer(table: Mapping[str, str]) -> Callable[[str], str]:
    # A word is taken with its inner dots and dashes, so that the u of u.s. and u-turn is safe.
    word = re.compile(r"\w+(?:[.*-]\w\b|[*-]+\w+|'(?:t|s|all)\b)*", re.IGNORECASE)
    return lambda text: word.sub(lambda found: table.get(found[0].lower(), found[0]), text)


expand_slang = _writer(_SLANG)
_expand_whole_words = _writer(_CONTRACTIONS)


def expand_contractions(text: str) -> str:
    return _ENDING.sub(lambda ending: f" {_ENDINGS[ending[0].lower()]}", _expand_whole_words(text))
