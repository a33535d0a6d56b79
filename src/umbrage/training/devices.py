"""Choosing where PyTorch runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from umbrage.errors import InputError

# Not cuDNN's, which compiles itself anew for every length of batch.
_ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def choose_device(name: str) -> torch.device:
    available = ["cuda"] * torch.cuda.is_available() + ["mps"] * torch.backends.mps.is_available()
    available += ["cpu", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    name = name.lower()
    if name != "auto" and name not in available:
        raise InputError(f"There is no device '{name}' here. Choose from: {', '.join(available)}.")
    return torch.device(available[0] if name == "auto" else name)


@contextmanager
def mixed_precision(device: torch.device, wanted: bool = True) -> Iterator[None]:
    """bfloat16 where the hardware has it, which is two to three times as fast; else float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    with (
        torch.autocast(device.type, torch.bfloat16, enabled=wanted and native),
        sdpa_kernel(_ATTENTION_KERNELS),
    ):
        yield
