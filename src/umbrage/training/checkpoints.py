"""Saving and restoring a run in progress, as one safetensors file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim import Optimizer


@dataclass
class State:
    """How far a run has come. `losses` has the validation loss after each epoch."""

    step: int = 0
    losses: list[float] = field(default_factory=list)
    finished: bool = False

    @property
    def best_epoch(self) -> int:
        """Counted from 1; 0 where there was no validation."""
        return self.losses.index(min(self.losses)) + 1 if self.losses else 0


def save(
    path: Path, state: State, network: nn.Module, optimizer: Optimizer, best: dict[str, Tensor]
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    if not state.finished:
        tensors |= {f"best/{name}": value for name, value in best.items()}
        for index, moments in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value for name, value in moments.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".tmp")
    copies = {key: value.to("cpu", copy=True).contiguous() for key, value in tensors.items()}
    save_file(copies, unfinished, {"state": json.dumps(asdict(state))})
    unfinished.replace(path)


def restore(
    path: Path, network: nn.Module, optimizer: Optimizer
) -> tuple[State, dict[str, Tensor]]:
    """Load a checkpoint into the network and optimizer. Without a sound one, a run starts over."""
    groups: dict[str, dict[str, Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            state = State(**json.loads(file.metadata()["state"]))
            for key in file.keys():  # noqa: SIM118 (not a dict)
                group, _, name = key.rpartition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    except (FileNotFoundError, SafetensorError):
        return State(), {}
    network.load_state_dict(groups.pop("network"))
    best = groups.pop("best", {})
    moments = {int(group.removeprefix("optimizer/")): values for group, values in groups.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
    return state, best
