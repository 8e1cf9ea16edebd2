"""Times training in PyTorch, with length buckets, fused Adam or Muon and, for bf16, autocast.

Usage: peer_train.py PAIRS SETTINGS STEPS THREADS

PAIRS is from `gradus corpus`, and SETTINGS is JSON as `gradus info` prints it. The steps run twice,
and only the second pass is timed. Prints target tokens a second, without padding, as JSON.
"""

import json
import random
import sys
import time
from argparse import Namespace
from collections import Counter

import torch
from nltk.tokenize.treebank import TreebankWordTokenizer
from peer_models import EOS, PAD, UNK, Recurrent, Shortlist, Transformer
from torch import Tensor, nn


def numbered(lines: list[str], tokenizer: str, min_count: int) -> tuple[list[Tensor], int]:
    """Each line's ids, and the size of the vocabulary."""
    words = TreebankWordTokenizer().tokenize
    sentences = [
        [c for c in line if not c.isspace()] if tokenizer == "chars" else words(line.lower())
        for line in lines
    ]
    counts = Counter(token for sentence in sentences for token in sentence)
    kept = [token for token, count in counts.most_common() if count >= min_count]
    ids = {token: i for i, token in enumerate(kept, UNK + 1)}
    return [torch.tensor([ids.get(t, UNK) for t in s] + [EOS]) for s in sentences], len(
        ids
    ) + UNK + 1


def batches(pairs: list[tuple[Tensor, Tensor]], size: int, count: int) -> list[list[Tensor]]:
    rows = random.sample(pairs, len(pairs))
    rows = [
        row
        for i in range(0, len(rows), 50 * size)
        for row in sorted(rows[i : i + 50 * size], key=lambda r: (len(r[1]), len(r[0])))
    ]
    chunks = [rows[i : i + size] for i in range(0, len(rows), size)]
    random.shuffle(chunks)
    pad = nn.utils.rnn.pad_sequence
    return [[pad(list(side), True) for side in zip(*c, strict=True)] for c in chunks[:count]]


class Muon:
    """PyTorch's own always works in bf16, which is very slow where the processor lacks it."""

    def __init__(self, matrices: list[Tensor], a: Namespace):
        self.a, self.means = a, {weight: torch.zeros_like(weight) for weight in matrices}

    @torch.no_grad()
    def step(self) -> None:
        a = self.a
        for weight, mean in self.means.items():
            if weight.grad is None:
                continue
            torch.add(weight.grad, mean, alpha=a.muon_momentum, out=mean)
            x = weight.grad.add_(mean, alpha=a.muon_momentum)
            x.div_(x.flatten().dot(x.flatten()).sqrt() + 1e-12)
            tall = x.shape[0] > x.shape[1]
            x = x.bfloat16() if a.precision == "bf16" else x
            for _ in range(int(a.muon_steps)):
                square = x.T @ x if tall else x @ x.T
                factor = square.addmm(square, square, beta=-4.775, alpha=2.0315)
                factor.diagonal().add_(3.4445)
                x = x @ factor if tall else factor @ x
            rate = a.lr * a.muon_gain * max(x.shape) ** 0.5
            weight.mul_(1 - a.lr * a.weight_decay).sub_(x, alpha=rate)


def main() -> None:
    a = Namespace(**{name.replace("-", "_"): v for name, v in json.loads(sys.argv[2]).items()})
    torch.set_num_threads(int(sys.argv[4]))
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    random.seed(1)
    with open(sys.argv[1], encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    sources, source_words = numbered([r[0] for r in rows], a.source_tokenizer, a.min_count)
    targets, target_words = numbered([r[1] for r in rows], a.target_tokenizer, a.min_count)
    pairs = [p for p in zip(sources, targets, strict=True) if max(map(len, p)) <= a.max_tokens + 1]
    work = batches(pairs, a.batch, int(sys.argv[3]))

    kind = Transformer if a.architecture == "transformer" else Recurrent
    model = kind(a, source_words, target_words)
    tables = {model.src.weight, model.tgt.weight}
    to_muon = {w for w in model.parameters() if a.optimizer == "muon" and w.dim() == 2} - tables
    muon = Muon(list(to_muon), a)
    others = [w for w in model.parameters() if w not in to_muon]
    adam = torch.optim.AdamW(others, a.lr, weight_decay=a.weight_decay, fused=True)
    shortlist = Shortlist(target_words, a.shortlist)
    for _ in range(2):
        tokens, start = 0, time.perf_counter()
        for source, target in work:
            real = target[target != PAD]
            with torch.autocast("cpu", torch.bfloat16, enabled=a.precision == "bf16"):
                features, weight, bias = model(source, target)
                logits, columns = shortlist(features, weight, bias, real)
                loss = nn.functional.cross_entropy(logits, columns, label_smoothing=a.smoothing)
            model.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(model.parameters(), 1, foreach=True)
            adam.step()
            muon.step()
            tokens += len(real)
    speed = tokens / (time.perf_counter() - start)
    print(
        json.dumps(
            {"tokens_per_second": speed, "parameters": sum(w.numel() for w in model.parameters())}
        )
    )


if __name__ == "__main__":
    main()
