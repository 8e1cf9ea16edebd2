"""Translates standard input with an exported model: translate_onnx.py FOLDER [--tokens]

This file runs the model. onnx_text.py, beside it, turns text into ids and back.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnx_text import EOS, SOS, Refusal, Text
from onnxruntime import InferenceSession  # type: ignore[import-untyped]

BEAM = 5
Feed = dict[str, NDArray[np.generic]]


@dataclass
class Model:
    encoder: InferenceSession
    decoder: InferenceSession
    length_ratio: int = 2

    def start(self, source: list[int]) -> Feed:
        values = self.encoder.run(None, {"source": [source], "lengths": [len(source)]})
        names = [output.name for output in self.encoder.get_outputs()]
        return dict(zip(names, values, strict=True))

    def step(self, feed: Feed, previous: list[int]) -> dict[str, NDArray[np.float32]]:
        """Returns the decoder's outputs, and advances the states in `feed`."""
        values = self.decoder.run(None, feed | {"previous": np.array(previous)})
        names = [output.name for output in self.decoder.get_outputs()]
        outputs = dict(zip(names, values, strict=True))
        feed.update({name: outputs["next_" + name] for name in feed if name.startswith("state")})
        return outputs

    def search(self, source: list[int], beam: int) -> list[tuple[float, list[int]]]:
        """Scores and ids, best first. One that ends is set aside, and the beam narrows by one."""
        feed, longest = self.start(source), self.length_ratio * len(source) + 10
        live: list[tuple[float, list[int]]] = [(0, [])]
        ended: list[tuple[float, list[int]]] = []
        while live:
            logits = self.step(feed, [ids[-1] if ids else SOS for _, ids in live])["logits"]
            shifted = logits - logits.max(1, keepdims=True)
            scores = (shifted - np.log(np.exp(shifted).sum(1, keepdims=True))).astype(float)
            scores += [[so_far] for so_far, _ in live]
            scores[:, :EOS] = -np.inf  # never <pad> or <sos>
            width = min(beam - len(ended), scores[:, EOS:].size)
            parents, rows, live = live, [], []
            for choice in np.argpartition(-scores, width - 1, axis=None)[:width]:
                row, token = divmod(int(choice), scores.shape[1])
                ids = [*parents[row][1], token]
                if token == EOS or len(ids) == longest:
                    ended.append((scores[row, token] / len(ids), ids))
                else:
                    live.append((scores[row, token], ids))
                    rows.append(row)
            feed = {name: value[rows] for name, value in feed.items()}
        return sorted(ended, reverse=True)

    def attention(self, source: list[int], target: list[int]) -> list[list[float]] | None:
        """[target, source], or None for a model without."""
        feed = self.start(source)
        steps = [self.step(feed, [previous]) for previous in [SOS, *target[:-1]]]
        return (
            [step["attention"][0].tolist() for step in steps] if "attention" in steps[0] else None
        )


def translate(model: Model, text: Text, line: str, is_tokens: bool) -> str:
    translation = ""
    for piece in text.given_tokens(line) if is_tokens else text.pieces(line):
        target = text.review(piece, model.search(piece.ids, BEAM))
        attention = model.attention(piece.ids, target) if text.has_gaps(piece, target) else None
        translation = text.append(translation, text.write(piece, target, attention))
    return translation


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--tokens"]):
        sys.exit(__doc__)
    folder, is_tokens, status = Path(sys.argv[1]), len(sys.argv) == 3, 0
    text = Text(folder)
    if not is_tokens and text.tokenizer[0] not in ("chars", "words"):
        sys.exit(
            f"the source is {text.tokenizer[0]}: split it with `gradus tokenize`, add --tokens"
        )
    encoder, decoder = (InferenceSession(folder / f"{n}.onnx") for n in ("encoder", "decoder"))
    model = Model(encoder, decoder, text.settings["length-ratio"])
    for number, line in enumerate(sys.stdin.buffer, 1):
        translation = ""
        try:
            translation = translate(model, text, line.decode("utf-8-sig").rstrip("\r\n"), is_tokens)
        except (Refusal, UnicodeDecodeError) as refusal:
            print(f"line {number}: {refusal}", file=sys.stderr)
            status = 1
        sys.stdout.buffer.write(f"{translation}\n".encode())
        sys.stdout.flush()
    return status


if __name__ == "__main__":
    sys.exit(main())
