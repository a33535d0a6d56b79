"""Rebuild src/umbrage/text/data/languages.txt from wordfreq (`pip install wordfreq`).

A line holds a language, a weight and words. The weight is how many powers of ten commoner those
words are in that language than in English; for English, than in any other language.
"""

import re
from collections import defaultdict
from pathlib import Path

from wordfreq import freq_to_zipf as zipf
from wordfreq import get_frequency_dict, top_n_list

from umbrage.text.characters import without_accents
from umbrage.text.lexicon import english

TARGET = Path(__file__).parents[1] / "src/umbrage/text/data/languages.txt"
CREDIT = (
    "# Derived from wordfreq 3 by Robyn Speer (https://github.com/rspeer/wordfreq) by\n"
    "# scripts/language_words.py. This file is licensed CC BY-SA 4.0, as wordfreq's data is.\n"
)
WORDS_READ = {
    **dict.fromkeys(["de", "es", "fr", "it", "nl", "pl", "pt", "tr"], 3500),
    **dict.fromkeys(["cs", "da", "fi", "fil", "hu", "id", "nb", "ro", "sv"], 2500),
    **dict.fromkeys(["ca", "is", "lt", "lv", "sh", "sk", "sl", "vi"], 1200),
}
# The script tells these from English; words only tell them from each other.
SAME_SCRIPT = ["ru", "uk", "bg", "mk", "ar", "fa", "ur"]
ISO_CODES = {"fil": "tl", "nb": "no", "sh": "hr"}
HEAVIEST = 3
# Slang, dialect and the particles of names.
ALSO_ENGLISH = re.findall(
    r"\w+",
    """dat dem dey dis doe da de di hoe hoes ho ma mi mon na nah ne nae noo oot ta ting wat wel wid
    wit ya ye yo fo fi ah aye ur ima ain nig dun wen sum al bin del della den der dos el la las
    le los san van von slut fag""",
)


def frequency(word: str, language: str) -> float:
    return zipf(get_frequency_dict(language).get(word, 1e-8))


def weights(language: str) -> dict[str, float]:
    if language == "en":
        # Tagalog writing is full of English.
        others = [other for other in WORDS_READ if other != "fil"]
        return {
            word: frequency(word, "en") - max(frequency(word, other) for other in others) + 0.2
            for word in top_n_list("en", 8000)
        }
    if language in SAME_SCRIPT:
        return {word: 1 for word in top_n_list(language, 200) if not word.isascii()}
    found: dict[str, float] = {}
    for rank, word in enumerate(top_n_list(language, WORDS_READ[language])):
        # People often type without accents.
        for spelling in (word, without_accents(word)):
            weight = frequency(word, language) - frequency(spelling, "en") - 0.3
            if spelling in ALSO_ENGLISH:
                weight = min(weight, 1)
            elif without_accents(word) in english():
                # Past the commonest words, what English text also holds is mostly names.
                weight = weight if rank < 200 else min(weight - 1, 1)
            found.setdefault(spelling, weight)
    return found


if __name__ == "__main__":
    lines = defaultdict(list)
    for language in ("en", *WORDS_READ, *SAME_SCRIPT):
        for word, weight in weights(language).items():
            if weight > 0.5 and word.isalpha() and (len(word) > 1 or word in "eoyzwàéèåæ"):
                lines[ISO_CODES.get(language, language), min(round(weight), HEAVIEST)].append(word)
    table = "".join(f"{code} {n} {' '.join(words)}\n" for (code, n), words in lines.items())
    TARGET.write_text(CREDIT + table, encoding="utf-8", newline="\n")
