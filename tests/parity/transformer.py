"""Holds the Transformer against torch.nn.Transformer: logits, cached logits and every gradient.

Usage: transformer.py BUILD_DIR

PyTorch computes in double, one sentence at a time, so its side has no padding and no cache.
An error is relative: the norm of a tensor's difference over the norm of PyTorch's tensor.
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.func import functional_call

TOLERANCE = 1e-4
SOS = 1
WIDTH, HIDDEN = 96, 160

Weights = dict[str, Tensor]


def under_torch_names(w: Weights, layers: int) -> Weights:
    named = {}

    def norm(theirs: str, ours: str) -> None:
        named[f"{theirs}.weight"], named[f"{theirs}.bias"] = w[f"{ours}/gain"], w[f"{ours}/bias"]

    def linear(theirs: str, ours: str) -> None:
        named[f"{theirs}.weight"] = w[f"{ours}/weight"].T
        named[f"{theirs}.bias"] = w[f"{ours}/bias"]

    def attention(theirs: str, ours: str) -> None:
        matrices = [w[f"{ours}/{part}/weight"].T for part in ("query", "key", "value")]
        any_key_bias = torch.ones(WIDTH)  # Gradus has none, since it has no effect
        biases = [w[f"{ours}/query/bias"], any_key_bias, w[f"{ours}/value/bias"]]
        named[f"{theirs}.in_proj_weight"] = torch.cat(matrices)
        named[f"{theirs}.in_proj_bias"] = torch.cat(biases)
        linear(f"{theirs}.out_proj", f"{ours}/output")

    for side, parts in {"encoder": ["self", "feed"], "decoder": ["self", "cross", "feed"]}.items():
        norm(f"{side}.norm", f"{side}/norm")
        for layer in range(layers):
            theirs, ours = f"{side}.layers.{layer}", f"{side}/layer {layer}"
            for number, part in enumerate(parts, 1):
                norm(f"{theirs}.norm{number}", f"{ours}/{part} norm")
            attention(f"{theirs}.self_attn", f"{ours}/self")
            if "cross" in parts:
                attention(f"{theirs}.multihead_attn", f"{ours}/cross")
            linear(f"{theirs}.linear1", f"{ours}/expand")
            linear(f"{theirs}.linear2", f"{ours}/contract")
    return named


def embed(table: Tensor, ids: list[int]) -> Tensor:
    angles = torch.arange(len(ids))[:, None] / 10000 ** (torch.arange(0, WIDTH, 2) / WIDTH)
    positions = torch.stack([angles.sin(), angles.cos()], 2).flatten(1)
    return table[ids].mul(WIDTH**0.5) + positions


def error(ours: Tensor, theirs: Tensor | None) -> float:
    assert theirs is not None, "a parameter has no gradient in PyTorch"
    return float((ours - theirs.detach()).norm() / theirs.detach().norm())


def compare(driver: Path, layers: int, heads: int, tie: str) -> bool:
    with tempfile.NamedTemporaryFile() as file:
        command = [str(driver), file.name, str(layers), str(heads), tie]
        lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        ours = load_file(file.name)
    sources, targets = (
        [[int(i) for i in ids.split()] for ids in line.split(",")] for line in lines.splitlines()
    )
    w = {
        name.removeprefix("weight/"): tensor.double().requires_grad_()
        for name, tensor in ours.items()
        if name.startswith("weight/")
    }
    twin = nn.Transformer(WIDTH, heads, layers, layers, HIDDEN, dropout=0, norm_first=True)
    named, table = under_torch_names(w, layers), w["decoder/embedding/table"]
    features = []
    for source, target in zip(sources, targets, strict=True):
        inputs = embed(w["encoder/embedding/table"], source), embed(table, [SOS, *target[:-1]])
        mask = {"tgt_mask": nn.Transformer.generate_square_subsequent_mask(len(target))}
        features.append(functional_call(twin, named, inputs, mask, strict=True))
    output = table.T if tie == "tied" else w["decoder/output/weight"]
    logits = torch.cat(features) @ output + w["decoder/output/bias"]
    answers = torch.tensor([token for target in targets for token in target])
    torch.autograd.backward(nn.functional.cross_entropy(logits, answers))

    errors = [
        error(torch.cat([ours[key][i, : len(t)] for i, t in enumerate(targets)]), logits)
        for key in ("logits/forced", "logits/cached")
    ]
    of_gradients = [error(ours[f"gradient/{name}"], t.grad) for name, t in w.items()]
    errors.append(float(torch.tensor(of_gradients).max()))  # Python's max may drop a NaN
    good = all(e <= TOLERANCE for e in errors)
    figures = "".join(f"{e:11.1e}" for e in errors)
    print(f"{layers:6}{heads:6}{tie:>8}{figures}  {'ok' if good else 'DIFFERS'}", flush=True)
    return good


def main() -> int:
    warnings.filterwarnings("ignore", "enable_nested_tensor")
    torch.set_default_dtype(torch.double)
    driver = Path(sys.argv[1]) / "programs/tests/parity/transformer"
    print("layers heads  output     logits     cached  gradients")
    results = [compare(driver, *c) for c in [(1, 1, "untied"), (3, 4, "tied"), (6, 8, "untied")]]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
