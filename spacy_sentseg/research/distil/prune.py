"""Shrink a transformer by removing the heads and neurons that its answers need least.

A unit's cost is what the rest of its block cannot make up for (Optimal Brain Surgeon), times how
much the boundary scores depend on it. Each block's output map is then refitted by least squares.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...network.layers import length_mask
from ...network.transformer import Transformer, TransformerLayer
from ...training.batches import DEVICE, Batch
from .finetune import load_transformer, save_transformer
from .sample import calibration_sample

_NEURON_STEP = 128
_RIDGE = 0.01
_N_BATCHES = 48


@dataclass
class _Block:
    """A layer's attention or feed-forward half, seen from its output map."""

    output: nn.Linear
    unit_width: int
    weights_per_channel: int
    gram: Tensor
    sensitivity: Tensor


def _layers(network: Transformer) -> list[TransformerLayer]:
    return cast(list[TransformerLayer], list(network.layers))


def _blocks(network: Transformer) -> list[_Block]:
    width = network.settings.width
    return [
        _Block(output, unit, n_maps * width, output.weight.new_zeros(size, size), sensitivity)
        for layer in _layers(network)
        for output, unit, n_maps in (
            (layer.attention_output, layer.head_width, 4),
            (layer.output, 1, 2),
        )
        for size in [output.in_features]
        for sensitivity in [output.weight.new_zeros(size // unit, unit, unit)]
    ]


def _measure(network: Transformer, blocks: list[_Block], sample: Sequence[Batch]) -> None:
    """Gather each block's input correlations, and the Fisher information of its units."""

    def watch(block: _Block, _: nn.Module, inputs: tuple[Tensor]) -> None:
        values = inputs[0].detach().flatten(0, 1)

        def record(gradient: Tensor | None) -> None:
            assert gradient is not None
            units = gradient.reshape(len(values), -1, block.unit_width)
            block.sensitivity += torch.einsum("nua,nub->uab", units, units)
            real = units.flatten(1).any(dim=1)  # padding has no gradient
            centred = values[real] - values[real].mean(dim=0)
            block.gram.addmm_(centred.T, centred)

        inputs[0].register_hook(record)

    network.eval().requires_grad_(False).norm.requires_grad_(True)
    hooks = [block.output.register_forward_pre_hook(partial(watch, block)) for block in blocks]
    for batch in sample:
        features, lengths = batch.features.to(DEVICE), batch.lengths.to(DEVICE)
        emissions = network(features, lengths)
        odds = (emissions[..., 1] - emissions[..., 0])[:, 1:][length_mask(features, lengths)[:, 1:]]
        p = odds.detach().sigmoid()
        (odds * (p * (1 - p)).sqrt() * torch.randn_like(p).sign()).sum().backward()
    for hook in hooks:
        hook.remove()


def _damped(gram: Tensor) -> Tensor:
    return gram + _RIDGE * gram.diagonal().mean() * torch.eye(len(gram), device=gram.device)


def _removal_steps(block: _Block) -> list[tuple[float, Tensor]]:
    """Greedy removals: the cost of each for a weight saved, and the channels left after it."""
    width = block.unit_width
    step = 1 if width > 1 else min(_NEURON_STEP, max(1, len(block.gram) // 8))
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(_damped(block.gram)))
    channels = torch.arange(len(inverse), device=inverse.device)
    sensitivity, steps, cost = block.sensitivity, [], 0.0
    while len(sensitivity) > step:
        n_units = len(sensitivity)
        own = inverse.view(n_units, width, n_units, width).diagonal(dim1=0, dim2=2).permute(2, 0, 1)
        costs, units = (own.inverse() * sensitivity).sum(dim=(1, 2)).topk(step, largest=False)
        stays = torch.ones(n_units, dtype=torch.bool, device=units.device).index_fill(0, units, 0)
        kept = stays.repeat_interleave(width)
        cross = inverse[~kept][:, kept]
        inverse = inverse[kept][:, kept] - cross.T @ torch.linalg.solve(
            inverse[~kept][:, ~kept], cross
        )
        channels, sensitivity = channels[kept], sensitivity[stays]
        cost = max(cost, costs.sum().item() / (step * width * block.weights_per_channel))
        steps.append((cost, channels))
    return steps


def _choose(blocks: list[_Block], n_weights: int) -> list[Tensor]:
    """The channels that each block keeps."""
    kept = [torch.arange(len(block.gram), device=block.gram.device) for block in blocks]
    steps = [(*step, n) for n, block in enumerate(blocks) for step in _removal_steps(block)]
    for _, channels, n in sorted(steps, key=lambda step: step[0]):
        if (
            sum(len(k) * b.weights_per_channel for k, b in zip(kept, blocks, strict=True))
            > n_weights
        ):
            kept[n] = channels
    return kept


def _cut(network: Transformer, kept: list[Tensor]) -> Transformer:
    state = network.state_dict()
    for n, (heads, neurons) in enumerate(zip(kept[::2], kept[1::2], strict=True)):
        size = _layers(network)[n].attention_output.in_features
        rows = torch.cat([heads + part * size for part in range(3)])
        for name, index in (("query_key_value", rows), ("hidden", neurons)):
            for part in ("weight", "bias"):
                state[f"layers.{n}.{name}.{part}"] = state[f"layers.{n}.{name}.{part}"][index]
        for name, index in (("attention_output", heads), ("output", neurons)):
            state[f"layers.{n}.{name}.weight"] = state[f"layers.{n}.{name}.weight"][:, index]
    settings = replace(
        network.settings,
        n_heads=tuple(len(heads) // network.settings.head_width for heads in kept[::2]),
        hidden_widths=tuple(map(len, kept[1::2])),
        dropout=0.0,  # a student sees each soft label once
    )
    small = Transformer(settings).to(DEVICE).eval()
    small.load_state_dict(state)
    return small


def _half(layer: TransformerLayer, second: bool) -> tuple[nn.Linear, nn.LayerNorm]:
    return (
        (layer.output, layer.output_norm)
        if second
        else (layer.attention_output, layer.attention_norm)
    )


def _units(layer: TransformerLayer, second: bool, states: Tensor, bias: Tensor) -> Tensor:
    return functional.gelu(layer.hidden(states)) if second else layer.attend(states, bias)


@torch.no_grad()
def _refit(small: Transformer, large: Transformer, sample: Sequence[Batch]) -> None:
    """From the bottom up, make each block bring the small network's states to the large one's."""
    embedded = [large.embed(b.features.to(DEVICE), b.lengths.to(DEVICE)) for b in sample]
    ours, theirs = ([states for states, _ in embedded] for _ in range(2))
    biases = [bias for _, bias in embedded]
    for layer, model in zip(_layers(small), _layers(large), strict=True):
        for second in (False, True):
            (output, norm), (model_output, _) = _half(layer, second), _half(model, second)
            size = output.in_features + 1
            gram = output.weight.new_zeros(size, size)
            errors = output.weight.new_zeros(size, output.out_features)
            units = []
            for n, bias in enumerate(biases):
                wanted = theirs[n] + model_output(_units(model, second, theirs[n], bias))
                theirs[n] = norm(wanted)
                units.append(_units(layer, second, ours[n], bias))
                real = bias[:, 0, 0] == 0
                # The norm that follows divides each token's error by its spread.
                scale = 1 / wanted[real].std(dim=1, keepdim=True)
                inputs = functional.pad(units[n][real], (0, 1), value=1.0) * scale
                gram.addmm_(inputs.T, inputs)
                errors.addmm_(inputs.T, (wanted - ours[n] - output(units[n]))[real] * scale)
            change = torch.linalg.solve(_damped(gram), errors).T
            output.weight.add_(change[:, :-1])
            output.bias.add_(change[:, -1])
            ours = [norm(states + output(part)) for states, part in zip(ours, units, strict=True)]


def prune(network: Transformer, sample: Sequence[Batch], *, n_weights: int) -> Transformer:
    """A network with about `n_weights` in its layers. The sample's labels are not used."""
    blocks = _blocks(network)
    _measure(network, blocks, sample[: -(-len(sample) // 2)])
    small = _cut(network, _choose(blocks, n_weights))
    _refit(small, network, sample)
    return small


def prune_file(corpus: Path, source: Path, output: Path, *, n_weights: int) -> None:
    torch.manual_seed(0)
    network, featurizer = load_transformer(source)
    sample = calibration_sample(corpus, featurizer, _N_BATCHES)
    save_transformer(prune(network, sample, n_weights=n_weights), featurizer, output)
