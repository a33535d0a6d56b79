"""Votes and chains of any recipes or finished models."""

from umbrage.training.ensembles import ChainSettings, VoteSettings, fit_chain, fit_vote
from umbrage.training.recipe import Recipe

RECIPES = [
    Recipe(
        "vote",
        "A majority vote of recipes or model folders",
        VoteSettings(members=("svm", "cnn", "lstm")),
        fit_vote,
    ),
    Recipe(
        "chain",
        "A recipe or model folder for each level, as one model",
        ChainSettings(a=("cnn",), b=("svm",), c=("svm",)),
        fit_chain,
    ),
]
