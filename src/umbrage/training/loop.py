"""The one training loop, for every network."""

import hashlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn

from umbrage.errors import InputError
from umbrage.training import checkpoints
from umbrage.training.batches import Rows, padded
from umbrage.training.checkpoints import State
from umbrage.training.devices import mixed_precision
from umbrage.training.job import Job
from umbrage.training.losses import label_losses
from umbrage.training.progress import progress_bar

_SECONDS_BETWEEN_CHECKPOINTS = 60
_WARM_UP = 0.06
_MOST_OVERFLOWS = 0.05


@dataclass(frozen=True)
class Schedule:
    """How a network is fitted, by AdamW (which is Adam when nothing decays).

    Attributes:
        rates: Other learning rates, for the parameters whose names start with a key.
        decay: Warm the rate up and then lower it to zero, rather than hold it.
        patience: Stop after this many epochs without a lower validation loss, and go back to the
            best epoch. None trains to the end and keeps the last.
        penalty: A further term of the loss, such as L2 on one layer.
    """

    epochs: int
    batch_size: int
    learning_rate: float
    rates: Mapping[str, float] = field(default_factory=dict)
    weight_decay: float = 0.0
    decay: bool = False
    patience: int | None = None
    mixed_precision: bool = False
    penalty: Callable[[], Tensor] | None = None


def fit(
    network: nn.Module,
    outputs: Sequence[str],
    train: Rows,
    validation: Rows | None,
    schedule: Schedule,
    job: Job,
    stage: str = "training",
) -> State:
    """Train the network in place, going on from this stage's checkpoint if there is one."""
    network.to(job.device)
    optimizer = _optimizer(network, schedule)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    # Other rows, as from a pre-training file that has changed, are another run.
    rows_mark = hashlib.sha256(train.lengths.tobytes() + train.labels.round(1).tobytes())
    checkpoint = job.work / f"{stage}-{rows_mark.hexdigest()[:12]}.safetensors"
    state, best = checkpoints.restore(checkpoint, network, optimizer)
    steps_an_epoch = max(1, len(train.lengths) // schedule.batch_size)
    total = steps_an_epoch * schedule.epochs
    saved_at = time.monotonic()
    overflows = 0

    def batch_loss(rows: Rows, batch: np.ndarray) -> Tensor:
        with mixed_precision(job.device, schedule.mixed_precision):
            answer = network(*(part.to(job.device) for part in rows.inputs(batch)))
        return _loss(answer, rows, batch, outputs)

    with progress_bar(f"{job.name}: {stage}", total, state.step, job.quiet) as advance:
        while not state.finished:
            epoch, done = divmod(state.step, steps_an_epoch)
            network.train()
            order = train.shuffled(schedule.batch_size, np.random.default_rng([job.seed, epoch]))
            for batch in order[done:]:
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                    checkpoints.save(checkpoint, state, network, optimizer, best)
                    saved_at = time.monotonic()
                # Seeding each step makes a resumed run the same as an unbroken one.
                torch.manual_seed(job.seed * 1_000_003 + state.step)
                for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
                    group["lr"] = peak * (_ramp(state.step, total) if schedule.decay else 1)
                loss = batch_loss(train, batch)
                (loss + schedule.penalty() if schedule.penalty else loss).backward()
                # One overflow would spoil every weight, so such a step is left out.
                if nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite():
                    optimizer.step()
                elif (overflows := overflows + 1) > max(3, _MOST_OVERFLOWS * state.step):
                    raise InputError("Training diverged. Try a lower learning_rate.")
                optimizer.zero_grad()
                state.step += 1
                advance()
            network.eval()
            state.finished = state.step == total
            if validation is not None and schedule.patience is not None:
                with torch.no_grad():
                    batches = validation.in_order(schedule.batch_size)
                    summed = sum(batch_loss(validation, batch) * len(batch) for batch in batches)
                state.losses.append(float(summed) / len(validation.lengths))
                if state.best_epoch == len(state.losses):
                    best = {name: value.clone() for name, value in network.state_dict().items()}
                state.finished |= len(state.losses) - state.best_epoch >= schedule.patience
    if best:
        network.load_state_dict(best)
    checkpoints.save(checkpoint, state, network, optimizer, best)
    network.eval()
    return state


def predict(network: nn.Module, rows: Rows, job: Job, batch_size: int = 256) -> np.ndarray:
    """A trained network's logits for each row, in the rows' order."""
    batches, parts = zip(*answers(network, rows, job, batch_size), strict=True)
    return np.concatenate([part[0] for part in parts])[np.argsort(np.concatenate(batches))]


def answers(
    network: nn.Module, rows: Rows, job: Job, batch_size: int = 256
) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
    """Each batch's row numbers, with its logits and, if the network has them, its tokens'."""
    network.to(job.device).eval()
    batches = rows.in_order(batch_size)
    with progress_bar(f"{job.name}: scoring", len(batches), 0, job.quiet) as advance:
        for batch in batches:
            with torch.no_grad(), mixed_precision(job.device):
                answer = network(*(part.to(job.device) for part in rows.inputs(batch)))
            parts = answer if isinstance(answer, tuple) else (answer,)
            yield batch, [part.float().cpu().numpy() for part in parts]
            advance()


def _loss(
    answer: Tensor | tuple[Tensor, Tensor], rows: Rows, batch: np.ndarray, outputs: Sequence[str]
) -> Tensor:
    logits = answer[0] if isinstance(answer, tuple) else answer
    losses = label_losses(logits, torch.from_numpy(rows.labels[batch]).to(logits.device), outputs)
    if rows.weights is not None:
        losses = losses * torch.from_numpy(rows.weights[batch]).to(losses).reshape(len(batch), -1)
    loss = losses.sum(dim=1).mean()
    if rows.token_labels is not None:
        labels = padded([rows.token_labels[row] for row in batch], np.nan)[0].to(logits.device)
        # A fixed divisor, so that a batch with few marked tokens does not make each count more.
        loss = loss + label_losses(answer[1], labels).sum() / (len(batch) * 8)
    return loss


def _optimizer(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            rates = [rate for prefix, rate in schedule.rates.items() if name.startswith(prefix)]
            decay = schedule.weight_decay if parameter.ndim > 1 else 0.0
            groups.setdefault(([*rates, schedule.learning_rate][0], decay), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": members, "lr": lr, "weight_decay": wd} for (lr, wd), members in groups.items()],
        fused=True,
    )


def _ramp(step: int, total: int) -> float:
    return min((step + 1) / max(1, _WARM_UP * total), (total - step) / total / (1 - _WARM_UP), 1)
