"""Trains the torch network and exports its weights."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from models.members import Floats, Inputs, Network
from models.tagger import TAGS

DENSE_WIDTH = 160
TAG_WIDTH = 8
LSTM_WIDTH = 8
JOINT_WIDTH = 48
EPOCHS = 5
FEWEST_STEPS = 200
BATCH = 128


class TorchNetwork(nn.Module):
    def __init__(self, dense_size: int, text_size: int, outputs: int) -> None:
        super().__init__()
        # torch has no layer of size 0, and a group of features may be switched off.
        self.dense = nn.Linear(max(dense_size, 1), DENSE_WIDTH)
        self.text = nn.EmbeddingBag(max(text_size, 1), DENSE_WIDTH, mode="sum", include_last_offset=True)
        nn.init.zeros_(self.text.weight)
        self.tags = nn.Embedding(len(TAGS), TAG_WIDTH)
        # Two one-way LSTMs, since packing rows for a two-way one is several times slower on a CPU.
        self.forward_lstm = nn.LSTM(TAG_WIDTH, LSTM_WIDTH, batch_first=True)
        self.backward_lstm = nn.LSTM(TAG_WIDTH, LSTM_WIDTH, batch_first=True)
        self.joint = nn.Linear(DENSE_WIDTH + 2 * LSTM_WIDTH, JOINT_WIDTH)
        self.output = nn.Linear(JOINT_WIDTH, outputs)
        self.input_dropout = nn.Dropout(0.1)
        self.dropout = nn.Dropout(0.4)

    def forward(self, inputs: Inputs) -> Tensor:
        text = inputs.text
        dense = torch.from_numpy(inputs.dense) if inputs.dense.size else torch.zeros(len(inputs.dense), 1)
        words = self.text(
            torch.from_numpy(text.indices).long(),
            torch.from_numpy(text.indptr).long(),
            self.dropout(torch.from_numpy(text.data)),
        )
        tags, lengths = torch.from_numpy(inputs.tags).long(), torch.from_numpy(inputs.lengths).long()
        steps = torch.arange(tags.shape[1])
        backward = tags.gather(1, (lengths[:, None] - 1 - steps).clamp(min=0))
        states = torch.cat(
            (self.forward_lstm(self.tags(tags))[0], self.backward_lstm(self.tags(backward))[0]), 2
        )
        syntax = states.masked_fill((steps >= lengths[:, None])[:, :, None], -1).amax(dim=1)
        joint = torch.cat(((self.dense(self.input_dropout(dense)) + words).relu(), syntax), dim=1)
        logits: Tensor = self.output(self.joint(self.dropout(joint)).relu())
        return logits


def train_network(inputs: Inputs, targets: NDArray[np.float64], seed: int) -> TorchNetwork:
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # Faster at this size, and the same seed gives the same weights.
    network = TorchNetwork(inputs.dense.shape[1], inputs.text.shape[1], targets.shape[1])
    shuffler = np.random.default_rng(seed)
    per_epoch = -(-len(targets) // BATCH)
    epochs = max(EPOCHS, min(FEWEST_STEPS // per_epoch, 6 * EPOCHS))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=epochs * per_epoch)
    truth = torch.from_numpy(np.nan_to_num(targets)).float()
    weight = torch.from_numpy(~np.isnan(targets)).float()
    weight[:, 0] = 2
    for _ in range(epochs):
        for rows in np.array_split(shuffler.permutation(len(targets)), per_epoch):
            optimiser.zero_grad()
            loss = nn.functional.binary_cross_entropy_with_logits(
                network(inputs.take(rows)), truth[rows], weight[rows]
            )
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
    return network.eval()


def export_network(network: TorchNetwork, inputs: Inputs) -> Network:
    weights: dict[str, Floats] = {name: value.numpy() for name, value in network.state_dict().items()}
    # torch orders the gates input, forget, cell, output.
    order = np.arange(4 * LSTM_WIDTH).reshape(4, -1)[[0, 1, 3, 2]]
    tag_gates, state_gates = [], []
    for lstm in ("forward_lstm", "backward_lstm"):
        bias = weights[f"{lstm}.bias_ih_l0"] + weights[f"{lstm}.bias_hh_l0"]
        tag_gates.append((weights["tags.weight"] @ weights[f"{lstm}.weight_ih_l0"].T + bias)[:, order])
        state_gates.append(weights[f"{lstm}.weight_hh_l0"].T[:, order])
    return Network(
        dense_weights=weights["dense.weight"].T[: inputs.dense.shape[1]].copy(),
        text_weights=weights["text.weight"][: inputs.text.shape[1]],
        dense_bias=weights["dense.bias"],
        tag_gates=np.stack(tag_gates).transpose(2, 0, 1, 3).copy(),
        state_gates=np.stack(state_gates).transpose(2, 0, 1, 3).copy(),
        joint_weights=weights["joint.weight"].T.copy(),
        joint_bias=weights["joint.bias"],
        output_weights=weights["output.weight"].T.copy(),
        output_bias=weights["output.bias"],
    )


def fit_network(inputs: Inputs, targets: NDArray[np.float64], seed: int) -> Network:
    return export_network(train_network(inputs, targets, seed), inputs)
