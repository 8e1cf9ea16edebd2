"""Holds the classic model against PyTorch's own modules: loss, every gradient, five Adam steps.

Usage: model.py BUILD_DIR

PyTorch computes in double, one sentence at a time, so its side has no padding, masks or packing.
An error is relative: the norm of a tensor's difference over the norm of PyTorch's tensor.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.func import functional_call

TOLERANCE = 1e-4
SOS = 1
MODULES = {"rnn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}

Weights = dict[str, Tensor]


class Twin:
    """The model's equations on Gradus's weights."""

    def __init__(self, weights: Weights, cell: str, score: str, layers: int, directions: int):
        self.weights = {name: w.double().requires_grad_() for name, w in weights.items()}
        self.cell, self.score, self.layers, self.directions = cell, score, layers, directions
        embed, hidden = 256, 512
        context = 0 if score == "none" else hidden
        self.encoder = MODULES[cell](
            embed, hidden // directions, layers, bidirectional=directions == 2
        )
        self.decoder = MODULES[cell](embed + context, hidden, layers)

    def module_weights(self, prefixes: dict[str, str]) -> Weights:
        """Gradus's cells under PyTorch's names. Its second bias is zero, but for the GRU's."""
        named = {}
        for layer in range(self.layers):
            for prefix, suffix in prefixes.items():
                path, key = f"{prefix}/layer {layer}/", f"l{layer}{suffix}"
                inputs, bias = (
                    self.weights[path + "input/weight"],
                    self.weights[path + "input/bias"],
                )
                if path == "decoder/layer 0/" and self.score != "none":
                    inputs = torch.cat([inputs, self.weights["decoder/context/weight"]])
                second = self.weights.get(path + "candidate_bias", bias[:0])
                named["weight_ih_" + key] = inputs.T
                named["weight_hh_" + key] = self.weights[path + "recurrent"].T
                named["bias_ih_" + key] = bias
                named["bias_hh_" + key] = nn.functional.pad(second, (len(bias) - len(second), 0))
        return named

    def context(self, h: Tensor, states: Tensor) -> Tensor:
        w = {name.removeprefix("decoder/attention/"): t for name, t in self.weights.items()}
        if self.score == "dot":
            scores = states @ h
        elif self.score == "general":
            scores = states @ w["key"] @ h
        else:
            both = torch.cat([h.expand_as(states), states], 1)
            scores = (both @ torch.cat([w["query"], w["key"]]) + w["bias"]).tanh() @ w["vector"][
                :, 0
            ]
        return scores.softmax(0) @ states

    def loss(self, sources: list[list[int]], targets: list[list[int]]) -> Tensor:
        w = self.weights
        sides = {"encoder/forward": "", "encoder/reverse": "_reverse"}
        encoder = self.module_weights(dict(list(sides.items())[: self.directions]))
        decoder = self.module_weights({"decoder": ""})
        features = []
        for source, target in zip(sources, targets, strict=True):
            states, final = functional_call(
                self.encoder, encoder, w["encoder/embedding/table"][source]
            )
            parts = final if self.cell == "lstm" else [final]
            state = [part.reshape(self.layers, -1) for part in parts]
            for token in [SOS, *target[:-1]]:
                context = [] if self.score == "none" else [self.context(state[0][-1], states)]
                x = torch.cat([w["decoder/embedding/table"][token], *context])[None]
                previous = tuple(state) if self.cell == "lstm" else state[0]
                h, final = functional_call(self.decoder, decoder, (x, previous))
                state = list(final) if self.cell == "lstm" else [final]
                features.append(torch.cat([h[0], *context]))
        logits = torch.stack(features) @ w["decoder/output/weight"] + w["decoder/output/bias"]
        return nn.functional.cross_entropy(logits, torch.tensor([t for s in targets for t in s]))


def worst_error(ours: Weights, theirs: Weights) -> float:
    """PyTorch's max keeps a NaN, which Python's may drop."""
    errors = [(ours[name] - t.detach()).norm() / t.detach().norm() for name, t in theirs.items()]
    return float(torch.stack(errors).max())


def compare(driver: Path, cell: str, score: str, layers: int, directions: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(driver), folder, cell, score, str(layers), str(directions)]
        report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        before, gradients, after = (
            load_file(f"{folder}/{n}") for n in ("before", "gradients", "after")
        )
        twin = Twin(before, cell, score, layers, directions)
        adam = torch.optim.Adam(twin.weights.values(), 1e-3)
        loss_errors, gradient_error = [], 0.0
        for step, our_loss in enumerate(report["losses"]):
            adam.zero_grad()
            loss = twin.loss(report["sources"], report["targets"])
            torch.autograd.backward(loss)
            loss_errors.append(abs(our_loss / loss.item() - 1))
            if step == 0:
                theirs = {name: w.grad for name, w in twin.weights.items() if w.grad is not None}
                assert theirs.keys() == gradients.keys(), "a parameter has no gradient in PyTorch"
                gradient_error = worst_error(gradients, theirs)
            nn.utils.clip_grad_norm_(twin.weights.values(), 1)
            adam.step()
        weight_error = worst_error(after, twin.weights)
    loss_error = float(torch.tensor(loss_errors).max())
    good = all(error <= TOLERANCE for error in (loss_error, gradient_error, weight_error))
    print(
        f"{cell:5}{score:8}{layers:7}{directions:11}{loss_error:10.1e}{gradient_error:11.1e}"
        f"{weight_error:15.1e}  {'ok' if good else 'DIFFERS'}",
        flush=True,
    )
    return good


def main() -> int:
    driver = Path(sys.argv[1]) / "programs/tests/parity/model"
    cases = [
        (cell, score, 1, 1) for cell in MODULES for score in ("none", "dot", "general", "concat")
    ]
    cases += [("lstm", "concat", 2, 2), ("gru", "general", 2, 2)]
    print("cell score    layers directions    losses  gradients  after 5 steps")
    results = [compare(driver, *case) for case in cases]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
