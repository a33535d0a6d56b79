"""Find offensive language: is a text offensive, is it aimed at someone, and at whom?"""
