"""The systems of de Bruijn's thesis (2019), with Table 6's settings and Table 4's search spaces."""

from dataclasses import replace
from functools import partial
from typing import Any

from umbrage.models import Manifest
from umbrage.results import LEVEL_OUTPUTS, Level
from umbrage.training.classical import ClassicalSettings, fit_classical
from umbrage.training.encoders import EncoderSettings, fine_tune
from umbrage.training.job import Job
from umbrage.training.networks import CnnSettings, MlpSettings, RecurrentSettings, fit_network
from umbrage.training.recipe import Recipe
from umbrage.training.splits import labelled_for
from umbrage.training.tuning.search import Space, Steps, tpe

BERT = "google-bert/bert-base-uncased"


class BertSettings(EncoderSettings):
    level: Level = "a"


def _fit_bert(head: str, job: Job, settings: BertSettings) -> Manifest:
    job = replace(job, train=labelled_for(job.train, settings.level))
    return fine_tune(job, settings, LEVEL_OUTPUTS[settings.level], head)


_SVM = ClassicalSettings(
    profile="svm", ngrams=2, classifier="svm", kernel="linear", c=10, balance=False
)
_MLP = MlpSettings(learning_rate=5.26e-4, hidden_dim=120, dropout=0.5)
_CNN = CnnSettings(learning_rate=4e-4, dropout=0.31, mixed_precision=True)
_LSTM = RecurrentSettings(learning_rate=1.17e-4, hidden_dim=50, hidden_layers=2, dropout=0.5)
_GRU = _LSTM.changed({"cell": "gru"})
_ATTENTION = RecurrentSettings(learning_rate=1.79e-4, hidden_dim=100, attention=True)
_BERT = BertSettings(
    base=BERT,
    profile="bert",
    epochs=3,
    batch_size=100,
    learning_rate=3e-5,
    head_learning_rate=3e-5,
    max_tokens=45,
    freeze_embeddings=False,
)
_FEATURES = RecurrentSettings(
    base=BERT,
    embeddings="",
    profile="bert",
    layers="concat-last-four",
    epochs=3,
    bidirectional=True,
    dropout=0.5,
)
_HEADS = {
    "bert": ("plain", "an output layer alone"),
    "bert-linear": ("linear", "four linear layers"),
    "bert-norm": ("norm", "a linear layer and batch normalisation"),
    "bert-lstm": ("lstm", "an LSTM"),
}

RECIPES: list[Recipe[Any]] = [
    Recipe("svm", "A support vector machine over word TF-IDF", _SVM, fit_classical),
    Recipe("mlp", "A multilayer perceptron over the mean word vector", _MLP, fit_network),
    Recipe("cnn", "Convolutions over runs of 2, 3 and 4 word vectors", _CNN, fit_network),
    Recipe("lstm", "A two-layer LSTM over word vectors", _LSTM, fit_network),
    Recipe("gru", "A two-layer GRU over word vectors", _GRU, fit_network),
    Recipe("lstm-attention", "An LSTM with attention over its states", _ATTENTION, fit_network),
    *(
        Recipe(name, f"BERT fine-tuned with {top}", _BERT, partial(_fit_bert, head))
        for name, (head, top) in _HEADS.items()
    ),
    Recipe("bert-features", "A BiLSTM over BERT's frozen layers", _FEATURES, fit_network),
]

_CNN_SPACE = {"learning_rate": Steps(0.00001, 0.01, 0.00005), "dropout": Steps(0.01, 0.5, 0.005)}
_MLP_SPACE = _CNN_SPACE | {"hidden_dim": Steps(50, 200, 10)}
_LSTM_SPACE = _MLP_SPACE | {"hidden_layers": Steps(2, 10, 2)}
_SVM_SPACE: Space = {
    "c": [0.001, 0.01, 0.1, 1, 10],
    "kernel": ["linear", "sigmoid", "poly", "rbf"],
    "degree": Steps(1, 15, 1),
    "gamma": [0.001, 0.01, 0.1, 1],
}

SEARCHES = {
    "svm": tpe(_SVM_SPACE),
    "mlp": tpe(_MLP_SPACE),
    "cnn": tpe(_CNN_SPACE),
    **dict.fromkeys(("lstm", "gru", "lstm-attention", "bert-features"), tpe(_LSTM_SPACE)),
    **dict.fromkeys(_HEADS, tpe({"learning_rate": [5e-5, 3e-5, 2e-5]})),
}
