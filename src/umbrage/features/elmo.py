"""The ELMo encoder (Peters et al. 2018), read from the original options and HDF5 weights."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import conv1d

from umbrage.downloads import download
from umbrage.errors import InputError, needs_extra
from umbrage.files import cache_folder

_RELEASE = "2x4096_512_2048cnn_2xhighway"
_ADDRESS = f"https://allennlp.s3.amazonaws.com/models/elmo/{_RELEASE}"
_SAVED = "elmo.safetensors"
_HDF5 = (".hdf5", ".h5")
_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)


class Elmo(nn.Module):
    """Weights keep the names and shapes that the HDF5 file gives them."""

    def __init__(self, options: Mapping[str, Any], weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.options = options
        for name, value in weights.items():
            self.register_buffer(name, value)
        self.width = 2 * options["lstm"]["projection_dim"]
        self.depth = 1 + options["lstm"]["n_layers"]

    def forward(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """Each sentence's layers, (words, depth, width), read from a fresh state."""
        tokens = self.token_vectors(sentences)
        ahead, _ = self.read(tokens, direction=0)
        behind, _ = self.read([sentence.flip(0) for sentence in tokens], direction=1)
        return [
            torch.cat([one, other.flip(0)], dim=-1)[1:-1]
            for one, other in zip(ahead, behind, strict=True)
        ]

    def token_vectors(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """The vectors from characters alone, with a boundary token at each end."""
        setting, weight = self.options["char_cnn"], self.get_buffer
        longest = setting["max_characters_per_token"]
        spellings = []
        for words in sentences:
            inner = [word.encode(errors="ignore")[: longest - 2] for word in words]
            for codes in ([_SENTENCE_START], *inner, [_SENTENCE_END]):
                padding = [_PADDING] * (longest - 2 - len(codes))
                spellings.append([_WORD_START, *codes, _WORD_END, *padding])
        ids = torch.tensor(spellings, device=weight("char_embed").device)
        distinct, places = ids.unique(dim=0, return_inverse=True)
        characters = weight("char_embed")[distinct].transpose(1, 2)
        activation = {"relu": torch.relu, "tanh": torch.tanh}[setting["activation"]]
        pooled = [
            conv1d(
                characters, weight(f"CNN/W_cnn_{i}")[0].permute(2, 1, 0), weight(f"CNN/b_cnn_{i}")
            ).amax(dim=2)
            for i in range(len(setting["filters"]))
        ]
        vectors = activation(torch.cat(pooled, dim=1))
        for k in range(setting["n_highway"]):
            gate = self._dense(vectors, f"CNN_high_{k}", "carry").sigmoid()
            changed = self._dense(vectors, f"CNN_high_{k}", "transform").relu()
            vectors = gate * changed + (1 - gate) * vectors
        vectors = self._dense(vectors, "CNN_proj", "proj")[places]
        return list(vectors.split([len(words) + 2 for words in sentences]))

    def _dense(self, inputs: Tensor, group: str, name: str) -> Tensor:
        return inputs @ self.get_buffer(f"{group}/W_{name}") + self.get_buffer(f"{group}/b_{name}")

    def read(
        self, tokens: Sequence[Tensor], direction: int, states: Sequence[Tensor] | None = None
    ) -> tuple[list[Tensor], list[Tensor]]:
        """One direction's layers for each sentence, and each layer's final state."""
        lengths = [len(sentence) for sentence in tokens]
        layers = [nn.utils.rnn.pad_sequence(list(tokens), batch_first=True)]
        final = []
        for layer in range(self.depth - 1):
            group = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
            outputs, state = self._lstm(group, layers[-1], lengths, states and states[layer])
            skip = layer > 0 and self.options["lstm"]["use_skip_connections"]
            layers.append(outputs + layers[-1] if skip else outputs)
            final.append(state)
        stacked = torch.stack(layers, dim=2)
        return [row[:length] for row, length in zip(stacked, lengths, strict=True)], final

    def _lstm(
        self, group: str, inputs: Tensor, lengths: list[int], state: Any
    ) -> tuple[Tensor, Tensor]:
        """An LSTM with a projection and clipping. Its state is the output and the cell, joined."""
        setting = self.options["lstm"]
        sizes = [setting["projection_dim"], setting["dim"]]
        from_input, from_output = self.get_buffer(f"{group}/W_0").chunk(2)
        projection = self.get_buffer(f"{group}/W_P_0")
        fed = inputs @ from_input + self.get_buffer(f"{group}/B")
        if state is None:
            state = inputs.new_zeros(len(inputs), sum(sizes))
        ends = torch.tensor(lengths, device=inputs.device)[:, None]
        outputs = []
        for step in range(inputs.shape[1]):
            output, cell = state.split(sizes, dim=1)
            let_in, candidate, forget, let_out = (fed[:, step] + output @ from_output).chunk(4, 1)
            # TensorFlow adds 1 to the forget gate as it runs, so the stored bias lacks it.
            cell = (forget + 1).sigmoid() * cell + let_in.sigmoid() * candidate.tanh()
            cell = cell.clamp(-setting["cell_clip"], setting["cell_clip"])
            output = (let_out.sigmoid() * cell.tanh()) @ projection
            output = output.clamp(-setting["proj_clip"], setting["proj_clip"])
            state = torch.where(step < ends, torch.cat([output, cell], dim=1), state)
            outputs.append(output)
        return torch.stack(outputs, dim=1), state

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "options.json").write_text(json.dumps(self.options), encoding="utf-8")
        save_file({name: value.cpu() for name, value in self.named_buffers()}, folder / _SAVED)


def is_elmo(name: str) -> bool:
    """Whether this is the name `elmo`, ELMo's weights or options, or a folder with them."""
    path = Path(name).expanduser()
    return (
        name.lower() == "elmo"
        or path.suffix in _HDF5
        or path.name.endswith("options.json")
        or any(path.glob("*options.json"))
    )


def load_elmo(name: str) -> Elmo:
    options, weights = _find_files(name)
    try:
        elmo = Elmo(json.loads(options.read_bytes()), _read_weights(weights))
        elmo([["trial"]])
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
        raise InputError(
            f"'{options}' and '{weights}' are not the options and weights of one ELMo: {error}"
        ) from error
    return elmo


def _find_files(name: str) -> tuple[Path, Path]:
    path = Path(name).expanduser()
    if name.lower() == "elmo" and not any(path.glob("*options.json")):
        files = [f"elmo_{_RELEASE}_{part}" for part in ("options.json", "weights.hdf5")]
        # The makers publish no checksums.
        options, weights = (
            download(f"{_ADDRESS}/{file}", cache_folder() / "elmo" / file, None) for file in files
        )
        return options, weights
    if not path.exists():
        raise InputError(f"There is no file '{name}'.")
    folder = path if path.is_dir() else path.parent
    # Several releases may lie in one folder, each with its own prefix.
    prefix = "" if path.is_dir() else path.stem.removesuffix("weights").removesuffix("options")

    def only(*endings: str) -> Path:
        found = [file for file in folder.iterdir() if file.name.endswith(endings)]
        found = [file for file in found if file.name.startswith(prefix)] or found
        if len(found) != 1:
            raise InputError(
                f"ELMo needs one file ending in '{endings[0]}' in '{folder}', not {len(found)}."
            )
        return found[0]

    weights = path if path.suffix in _HDF5 else only(*(f"weights{end}" for end in _HDF5), _SAVED)
    return only("options.json"), weights


def _read_weights(path: Path) -> dict[str, Tensor]:
    if path.name == _SAVED:
        return load_file(path)
    with needs_extra("train"):
        import h5py

    with h5py.File(path, "r") as file:
        names: list[str] = []
        file.visit(names.append)
        return {
            name: torch.from_numpy(np.asarray(file[name], dtype=np.float32))
            for name in names
            if isinstance(file[name], h5py.Dataset)
        }
