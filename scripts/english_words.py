"""Rebuild src/umbrage/text/data/english.txt from the vocabulary of bert-base-uncased.

That vocabulary (Google, Apache-2.0) lists whole words from the commonest down.
"""

from pathlib import Path

from tokenizers import Tokenizer

TARGET = Path(__file__).parents[1] / "src/umbrage/text/data/english.txt"

if __name__ == "__main__":
    vocabulary = Tokenizer.from_pretrained("google-bert/bert-base-uncased").get_vocab()
    pieces = sorted(vocabulary, key=vocabulary.get)
    # Shorter pieces are mostly initials; the real short words are listed in lexicon.py.
    words = [piece for piece in pieces if piece.isascii() and piece.isalpha() and len(piece) > 2]
    TARGET.write_text("\n".join(words) + "\n", encoding="utf-8", newline="\n")
