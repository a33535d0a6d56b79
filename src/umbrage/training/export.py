"""Between a PyTorch encoder and a model folder, in both directions."""

import copy
import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from umbrage.errors import ModelError
from umbrage.features.pretrained import most_tokens
from umbrage.models import Manifest
from umbrage.models.probabilities import sigmoid
from umbrage.models.runtimes.encoder import GRAPH, TOKENIZER, Encoder, read_tokenizer
from umbrage.networks import int8
from umbrage.networks.encoder import EncoderClassifier

# Rounding moves a small encoder's probabilities by under 0.01 on average.
_PARITY_LIMIT = 0.025
_PARITY_TEXTS = 128


def export_encoder(
    network: EncoderClassifier, tokenizer: Tokenizer, folder: Path, sample: list[str]
) -> dict[str, Any]:
    """Write the network as ONNX, in int8 if that holds on cleaned texts, and return `config`."""
    network = copy.deepcopy(network).cpu().eval()
    tokenizer = Tokenizer.from_str(tokenizer.to_str())
    limit = most_tokens(network.encoder)
    tokenizer.enable_truncation(limit, stride=limit // 8)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)

    tokenizer = read_tokenizer(folder)
    sample = [text for text in sample[:_PARITY_TEXTS] if not tokenizer.encode(text).overflowing]
    expected = float_logits(network, tokenizer, sample)

    def gap_of(exported: EncoderClassifier) -> np.ndarray:
        try:
            onnx.save(_trace(exported, limit), folder / GRAPH)
            found = Encoder(folder, 1).logits(sample) if sample else None
        except OSError:
            raise
        except Exception as error:  # the exporter and the runtime share no narrower base class
            reason = str(error).partition("\n")[0]
            raise ModelError(f"This encoder does not export ({reason}). Try another.") from error
        return np.zeros(1) if found is None else np.abs(sigmoid(found) - sigmoid(expected))

    rounded = copy.deepcopy(network)
    int8.convert(rounded.encoder)
    gap = gap_of(rounded)
    # Some encoders, BERT-base for one, have a few huge activations that leave the rest no range.
    is_int8 = bool(np.mean(gap) <= _PARITY_LIMIT)
    if not is_int8 and not (error := np.mean(gap_of(network))) <= _PARITY_LIMIT:
        raise ModelError(
            f"The export differs from the trained network by {error:.3f} on average, "
            f"and {_PARITY_LIMIT} is the most allowed. Try another encoder."
        )
    architecture = network.encoder.config.to_diff_dict()
    return {
        "encoder": {key: value for key, value in architecture.items() if not key.startswith("_")},
        "head": network.head_name,
        "spans": network.span_head is not None,
        "int8": is_int8,
        "int8_error": {"mean": round(float(np.mean(gap)), 4), "max": round(float(np.max(gap)), 4)},
    }


def rebuild_encoder(folder: Path, manifest: Manifest) -> tuple[EncoderClassifier, Tokenizer]:
    """The float network, from the exported weights alone. Its logits are not calibrated."""
    config = manifest.config
    encoder = AutoModel.from_config(AutoConfig.for_model(**config["encoder"]))
    network = EncoderClassifier(encoder, config["head"], len(manifest.outputs), config["spans"])
    stored = {
        tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor))
        for tensor in onnx.load(folder / GRAPH).graph.initializer
    }
    for name, module in network.named_modules():
        if (scale := stored.pop(f"{name}.{int8.SCALE}", None)) is not None:
            weight = stored[f"{name}.weight"] * scale
            stored[f"{name}.weight"] = weight.T if isinstance(module, torch.nn.Linear) else weight
    missing, _ = network.load_state_dict(stored, strict=False)
    # No output depends on the pooler or on a batch count, so the graph has neither.
    if lost := [key for key in missing if ".pooler." not in key and "num_batches" not in key]:
        raise ModelError(f"The model in '{folder}' cannot be trained further: it lacks {lost[0]}.")
    tokenizer = read_tokenizer(folder)
    tokenizer.no_truncation()
    return network.eval(), tokenizer


@torch.inference_mode()
def float_logits(network: EncoderClassifier, tokenizer: Tokenizer, texts: list[str]) -> np.ndarray:
    answers = [network(torch.tensor([tokenizer.encode(text).ids])) for text in texts]
    return np.array([(a if network.span_head is None else a[0])[0].numpy() for a in answers])


def _trace(network: EncoderClassifier, limit: int) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            (torch.full((1, 7), 5),),
            input_names=["ids"],
            output_names=["logits", "token_logits"][: 1 + (network.span_head is not None)],
            dynamic_shapes=({1: torch.export.Dim("tokens", min=2, max=limit)},),
            optimize=False,  # folding constants would lose the weights' names
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter's notes hold stack traces, with paths on the training machine.
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        part.ClearField("metadata_props")
    graph.ClearField("value_info")
    return model
