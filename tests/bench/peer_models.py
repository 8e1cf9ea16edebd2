"""The peer's models: Gradus's recurrent model and Transformer as an expert writes them in PyTorch.

Projections are hoisted out of the step loop, the encoder is PyTorch's own fused module, and the
loss is taken on real tokens only.
"""

from argparse import Namespace

import torch
import torch.nn.functional as F
from torch import Tensor, nn

PAD, SOS, EOS, UNK = range(4)


def shifted(target: Tensor) -> Tensor:
    return torch.cat([torch.full_like(target[:, :1], SOS), target[:, :-1]], 1)


class Shortlist:
    """A sampled softmax, as in nn/layers/shortlist.h. It scores all words if `common` is 0."""

    def __init__(self, words: int, common: int):
        self.chances = (common / torch.arange(words)).clamp(max=1) if common else None

    def __call__(
        self, features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The logits, and the targets as their columns."""
        if self.chances is None:
            return F.linear(features, weight, bias), targets
        chances = self.chances.index_fill(0, targets, 1)
        drawn = (chances.double().cumsum(0) + torch.rand(1)).long()
        words = drawn.diff(prepend=drawn.new_zeros(1)).nonzero()[:, 0]
        bias = bias.index_select(0, words) - chances[words].log()
        return F.linear(features, weight.index_select(0, words), bias), drawn[targets] - 1


class Recurrent(nn.Module):
    def __init__(self, a: Namespace, sources: int, targets: int):
        super().__init__()
        self.a, e, h = a, a.embed, a.hidden
        self.src, self.tgt = nn.Embedding(sources, e), nn.Embedding(targets, e)
        module, gates = (nn.LSTM, 4) if a.cell == "lstm" else (nn.GRU, 3)
        self.encoder = module(
            e,
            h // 2 if a.bidirectional else h,
            a.layers,
            batch_first=True,
            bidirectional=a.bidirectional,
            dropout=a.dropout if a.layers > 1 else 0,
        )
        context = 0 if a.attention == "none" else h
        self.fed = context if a.query == "previous" else 0
        self.x = nn.Linear(e, gates * h)
        if a.cell == "lstm":
            self.rec = nn.Linear(h + self.fed, 4 * h, bias=False)
        else:  # the reset gate multiplies h's share alone
            self.rec, self.context = nn.Linear(h, 3 * h), nn.Linear(h, 3 * h, bias=False)
        cell = nn.LSTMCell if a.cell == "lstm" else nn.GRUCell
        self.upper = nn.ModuleList(cell(h, h) for _ in range(a.layers - 1))
        keyed = a.attention in ("general", "concat")
        self.k = nn.Linear(h, h, bias=False) if keyed else nn.Identity()
        if a.attention == "concat":
            self.q, self.v = nn.Linear(h, h), nn.Linear(h, 1, bias=False)
        squash = nn.LayerNorm(e, elementwise_affine=False) if a.normalize else nn.Tanh()
        self.pre = nn.Sequential(nn.Linear(h + context, e), squash) if a.tie else nn.Identity()
        self.out = nn.Linear(e if a.tie else h + context, targets)
        # With nothing fed back, training runs the decoder as one fused module too.
        plain = (a.query, a.cell, a.layers) == ("current", "lstm", 1) and a.attention in (
            "dot",
            "general",
        )
        self.whole = nn.LSTM(e, h, batch_first=True) if plain else None
        self.drop = nn.Dropout(a.dropout)
        self.scale = e**0.5 if a.tie else 1
        if a.tie:
            for table in (self.src, self.tgt):
                nn.init.normal_(table.weight, std=e**-0.5)
            self.out.weight = self.tgt.weight

    def encode(self, source: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """The memory (states, keys, mask), and the state: each layer's h, then each one's c."""
        mask = source != PAD
        x = self.drop(self.src(source) * self.scale)
        if mask.all():
            states, final = self.encoder(x)
        else:
            packed = nn.utils.rnn.pack_padded_sequence(x, mask.sum(1), True, enforce_sorted=False)
            states, final = self.encoder(packed)
            states = nn.utils.rnn.pad_packed_sequence(states, batch_first=True)[0]
        parts = final if self.a.cell == "lstm" else [final]
        state = [torch.cat(list(d), 1) for part in parts for d in part.chunk(self.a.layers)]
        return [states, self.k(states), mask], state

    def attend_all(self, queries: Tensor, memory: list[Tensor]) -> Tensor:
        """dot or general, for all steps at once."""
        states, keys, mask = memory
        return F.scaled_dot_product_attention(queries, keys, states, mask[:, None], scale=1)

    def attend(self, h: Tensor, memory: list[Tensor]) -> list[Tensor]:
        if self.a.attention == "none":
            return []
        states, keys, mask = memory
        if self.a.attention == "concat":
            score = self.v((self.q(h[:, None]) + keys).tanh())[..., 0]
        else:
            score = (keys * h[:, None]).sum(2)
        weights = score.masked_fill(~mask, -1e9).softmax(1)
        return [torch.bmm(weights[:, None].to(states.dtype), states)[:, 0]]

    def step(
        self, x: Tensor, state: list[Tensor], memory: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        layers, state = self.a.layers, list(state)
        context = self.attend(state[layers - 1], memory) if self.fed else []
        if self.a.cell == "lstm":
            i, f, g, o = (x + self.rec(torch.cat([state[0], *context], 1))).chunk(4, 1)
            state[layers] = f.sigmoid() * state[layers] + i.sigmoid() * g.tanh()
            state[0] = o.sigmoid() * state[layers].tanh()
        else:
            xr, xz, xn = (x + self.context(context[0]) if context else x).chunk(3, 1)
            hr, hz, hn = self.rec(state[0]).chunk(3, 1)
            candidate = (xn + (xr + hr).sigmoid() * hn).tanh()
            state[0] = candidate + (xz + hz).sigmoid() * (state[0] - candidate)
        for n, cell in enumerate(self.upper, 1):
            below = self.drop(state[n - 1])
            if self.a.cell == "lstm":
                state[n], state[layers + n] = cell(below, (state[n], state[layers + n]))
            else:
                state[n] = cell(below, state[n])
        h = state[layers - 1]
        return torch.cat([h, *(context if self.fed else self.attend(h, memory))], 1), state

    def gates(self, tokens: Tensor) -> Tensor:
        gates: Tensor = self.x(self.drop(self.tgt(tokens) * self.scale))
        return gates

    def logits(self, features: Tensor) -> Tensor:
        logits: Tensor = self.out(self.drop(self.pre(features)))
        return logits

    def forward(self, source: Tensor, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The last layer's input for the real tokens, its weight and its bias."""
        features = self.features(source, target)[target != PAD]
        return self.drop(self.pre(features)), self.out.weight, self.out.bias

    def features(self, source: Tensor, target: Tensor) -> Tensor:
        memory, state = self.encode(source)
        if self.whole is not None:
            x = self.drop(self.tgt(shifted(target)) * self.scale)
            hs = self.whole(x, (state[0][None], state[1][None]))[0]
            return torch.cat([hs, self.attend_all(hs, memory)], 2)
        rows = []
        for x in self.gates(shifted(target)).unbind(1):
            features, state = self.step(x, state, memory)
            rows.append(features)
        return torch.stack(rows, 1)

    def load_gradus(self, w: dict[str, Tensor]) -> None:
        """Takes the weights of a one-layer LSTM model that Gradus trained."""
        named = {
            "src.weight": w["encoder/embedding/table"],
            "tgt.weight": w["decoder/embedding/table"],
        }
        for side, suffix in [("forward", ""), ("reverse", "_reverse")][: 1 + self.a.bidirectional]:
            cell = f"encoder/{side}/layer 0/"
            named["encoder.weight_ih_l0" + suffix] = w[cell + "input/weight"].T
            named["encoder.weight_hh_l0" + suffix] = w[cell + "recurrent"].T
            named["encoder.bias_ih_l0" + suffix] = w[cell + "input/bias"]
            named["encoder.bias_hh_l0" + suffix] = 0 * w[cell + "input/bias"]
        d = {name.removeprefix("decoder/"): t for name, t in w.items()}
        fed = [d["context/weight"]] if self.fed else []
        named["rec.weight"] = torch.cat([d["layer 0/recurrent"], *fed]).T
        output = "pre.0" if self.a.tie else "out"
        for ours, theirs in {
            "layer 0/input/weight": "x.weight",
            "layer 0/input/bias": "x.bias",
            "attention/key": "k.weight",
            "attention/query": "q.weight",
            "attention/bias": "q.bias",
            "attention/vector": "v.weight",
            "output/weight": output + ".weight",
            "output/bias": output + ".bias",
            "tied/bias": "out.bias",
        }.items():
            if ours in d:
                named[theirs] = d[ours].t()
        if self.a.tie:
            named["out.weight"] = named["tgt.weight"]
        self.whole = None
        self.load_state_dict(named)


class Transformer(nn.Module):
    """Pre-norm, with dropout only on embeddings and residual branches, and a tied output."""

    def __init__(self, a: Namespace, sources: int, targets: int):
        super().__init__()
        self.src, self.tgt = nn.Embedding(sources, a.embed), nn.Embedding(targets, a.embed)
        for table in (self.src, self.tgt):
            nn.init.normal_(table.weight, std=a.embed**-0.5)
        self.body = nn.Transformer(
            a.embed,
            a.heads,
            a.layers,
            a.layers,
            a.hidden,
            a.dropout,
            batch_first=True,
            norm_first=True,
        )
        for module in self.body.modules():
            if isinstance(module, nn.MultiheadAttention):
                module.dropout = 0
            if isinstance(module, nn.TransformerEncoderLayer | nn.TransformerDecoderLayer):
                module.dropout.p = 0
        self.drop, self.bias = nn.Dropout(a.dropout), nn.Parameter(torch.zeros(targets))
        angles = torch.arange(1024)[:, None] / 1e4 ** (torch.arange(0, a.embed, 2) / a.embed)
        self.positions = torch.cat([angles.sin(), angles.cos()], 1)

    def embed(self, table: nn.Embedding, ids: Tensor) -> Tensor:
        x: Tensor = self.drop(
            table(ids) * table.embedding_dim**0.5 + self.positions[: ids.shape[1]]
        )
        return x

    def forward(self, source: Tensor, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states = self.body(
            self.embed(self.src, source),
            self.embed(self.tgt, shifted(target)),
            tgt_mask=nn.Transformer.generate_square_subsequent_mask(target.shape[1]),
            tgt_is_causal=True,
            src_key_padding_mask=source == PAD,
            memory_key_padding_mask=source == PAD,
        )
        return states[target != PAD], self.tgt.weight, self.bias
