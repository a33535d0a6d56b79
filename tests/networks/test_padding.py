import pytest
import torch
from torch import nn

from umbrage.networks.heads import HEADS
from umbrage.networks.recurrent import Recurrent
from umbrage.networks.words import BODIES
from umbrage.training.networks import CnnSettings, MlpSettings, RecurrentSettings

LENGTHS = torch.tensor([1, 2, 5, 9])
MASK = torch.arange(9) < LENGTHS[:, None]


@pytest.fixture
def vectors():
    torch.manual_seed(0)
    return torch.randn(4, 9, 8) * MASK[..., None]


@pytest.mark.parametrize(
    "settings",
    [
        MlpSettings(),
        CnnSettings(),
        RecurrentSettings(hidden_layers=2, cell="gru"),
        RecurrentSettings(hidden_layers=2, bidirectional=True, input_dim=4),
        RecurrentSettings(attention=True, bidirectional=True),
    ],
)
def test_padding_does_not_reach_a_body(settings, vectors):
    architecture = settings.architecture()
    body = BODIES[architecture.pop("kind")](8, 3, **architecture).eval()
    for row, logits in enumerate(body(vectors, MASK)):
        alone = (slice(row, row + 1), slice(LENGTHS[row]))
        torch.testing.assert_close(body(vectors[alone], MASK[alone])[0], logits)


@pytest.mark.parametrize("name", HEADS)
def test_padding_does_not_reach_a_head(name, vectors):
    head = HEADS[name](8, 3).eval()
    for row, logits in enumerate(head(vectors + 7 * ~MASK[..., None], MASK)):
        torch.testing.assert_close(head(vectors[row : row + 1, : LENGTHS[row]], None)[0], logits)


def test_recurrent_layers_agree_with_packed_sequences(vectors):
    ours = Recurrent(8, 5, hidden_layers=2, bidirectional=True)
    theirs = nn.LSTM(8, 5, num_layers=2, bidirectional=True, batch_first=True)
    theirs.load_state_dict(
        {
            f"{name[:-1]}{depth}{ending}": value
            for ending, layers in (("", ours.forwards), ("_reverse", ours.backwards))
            for depth, layer in enumerate(layers)
            for name, value in layer.state_dict().items()
        }
    )
    packed = nn.utils.rnn.pack_padded_sequence(vectors, LENGTHS, True, enforce_sorted=False)
    expected, (last, _) = theirs(packed)
    states, final = ours(vectors, MASK)
    torch.testing.assert_close(
        states[MASK], nn.utils.rnn.pad_packed_sequence(expected, True)[0][MASK]
    )
    torch.testing.assert_close(final, torch.cat([last[-2], last[-1]], dim=1))
