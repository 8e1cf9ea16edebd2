"""Times ONNX Runtime on an exported model: greedy search, in f32 and in its own dynamic int8.

Usage: onnx_peer.py EXPORT_DIR SOURCE_LINES [--threads N] [--single N] [--translations PREFIX]

Prints one JSON line. For each precision it has the best of the settings that were tried, for one
sentence at a time and for the whole file in sorted batches. The times cover text to text, but not
starting Python, loading or quantizing.
"""

import argparse
import json
import logging
import os
import re
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime as ort  # type: ignore[import-untyped]
from onnxruntime.quantization import QuantType, quantize_dynamic  # type: ignore[import-untyped]

SOS, EOS, UNK = 1, 2, 3
LATIN_WORD = r"(?:[a-zA-Zà-öø-ÿ]|\d(?:[.,:](?=\d))?)+"
GRAPHS = ("encoder.onnx", "decoder.onnx")
BATCHES = (32, 64, 128, 256)


def search(
    encoder: ort.InferenceSession, decoder: ort.InferenceSession, sources: list[list[int]]
) -> list[list[int]]:
    """Greedy search, for a batch of sentences. A finished one leaves the batch."""
    lengths = np.array([len(ids) for ids in sources])
    padded = np.array([ids + [0] * (lengths.max() - len(ids)) for ids in sources])
    start = encoder.run(None, {"source": padded, "lengths": lengths})
    feed = {output.name: value for output, value in zip(encoder.get_outputs(), start, strict=True)}
    states = [name for name in feed if name.startswith("state")]
    wanted = ["logits"] + ["next_" + name for name in states]
    targets: list[list[int]] = [[] for _ in sources]
    live, feed["previous"] = list(range(len(sources))), np.full(len(sources), SOS)
    while live:
        logits, *next_states = decoder.run(wanted, feed)
        best = logits[:, EOS:].argmax(1) + EOS  # never <pad> or <sos>
        feed.update(zip(states, next_states, strict=True), previous=best)
        going = []
        for row, token in enumerate(best.tolist()):
            target = targets[live[row]]
            target.append(token)
            if token != EOS and len(target) < 2 * len(sources[live[row]]) + 10:
                going.append(row)
        if len(going) < len(live):
            live, feed = [live[row] for row in going], {k: v[going] for k, v in feed.items()}
    return targets


class Text:
    """The least that Chinese to English needs, for examples/onnx_text.py is not made to race."""

    def __init__(self, folder: Path):
        about = json.loads((folder / "translator.json").read_text("utf-8"))
        self.pattern = LATIN_WORD + r"|\S" if about["settings"]["latin-words"] else r"\S"
        self.folding, self.words = about["source_folding"], about["target_vocabulary"]
        self.ids = {token: i for i, token in enumerate(about["source_vocabulary"]) if i > UNK}

    def split(self, line: str) -> list[str]:
        tokens = re.findall(self.pattern, line)
        return [t.lower() if len(t) > 1 else self.folding.get(t, t) for t in tokens]

    def encode(self, tokens: list[str]) -> list[int]:
        return [self.ids.get(token, UNK) for token in tokens] + [EOS]

    def decode(self, ids: list[int]) -> str:
        spaced = " ".join(self.words[i] for i in ids if i != EOS)
        return re.sub(r" (?=[.,?!;:%]|n't|'\w)", "", spaced)


def quantize(folder: Path, into: Path) -> None:
    """Constants are folded first, or a tied output layer, being a Transpose, would stay in f32."""
    for name in GRAPHS:
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(into / f"folded-{name}")
        ort.InferenceSession(folder / name, options, disabled_optimizers=["MatMulAddFusion"])
        quantize_dynamic(
            options.optimized_model_filepath,
            into / name,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            weight_type=QuantType.QInt8,
            extra_options={"EnableSubgraph": True},
        )


def session(path: Path, threads: int) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    if path.name == "encoder.onnx":  # its threads must not go on spinning while the decoder runs
        options.add_session_config_entry("session.force_spinning_stop", "1")
    return ort.InferenceSession(path, options)


def translate(
    text: Text, sessions: list[ort.InferenceSession], lines: list[str], batch: int
) -> tuple[float, int, list[str]]:
    """Returns the seconds, the number of target tokens with <eos>, and the translations."""
    started = time.perf_counter()
    encoder, decoder = sessions
    tokens = [text.split(line) for line in lines]
    order = sorted((i for i in range(len(lines)) if tokens[i]), key=lambda i: len(tokens[i]))
    translations, count = [""] * len(lines), 0
    for first in range(0, len(order), batch):
        chosen = order[first : first + batch]
        sources = [text.encode(tokens[i]) for i in chosen]
        for i, ids in zip(chosen, search(encoder, decoder, sources), strict=True):
            translations[i] = text.decode(ids)
            count += len(ids)
    return time.perf_counter() - started, count, translations


def best_of(
    text: Text, graphs: Path, lines: list[str], threads: set[int], batches: tuple[int, ...]
) -> tuple[dict[str, float], list[str]]:
    """Runs every setting twice, so that each is also timed warm."""
    runs = []
    for count in threads:
        sessions = [session(graphs / name, count) for name in GRAPHS]
        runs += [(*translate(text, sessions, lines, b), count, b) for b in batches * 2]
    seconds, tokens, translations, count, batch = min(runs)
    figures = {"seconds": seconds, "sentences": len(lines), "tokens": tokens}
    figures |= {"sentences_per_second": len(lines) / seconds, "threads": count, "batch": batch}
    return figures, translations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("lines", type=Path)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--single", type=int, default=100, help="lines to take one at a time")
    parser.add_argument("--translations", help="write PREFIX.f32 and PREFIX.int8")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # quantize_dynamic's advice to fold constants, which is taken
    lines = arguments.lines.read_text("utf-8").removesuffix("\n").split("\n")
    text, threads = Text(arguments.export), arguments.threads
    report: dict[str, object] = {"onnxruntime": ort.__version__}
    with tempfile.TemporaryDirectory() as folder:
        quantize(arguments.export, Path(folder))
        for precision, graphs in {"f32": arguments.export, "int8": Path(folder)}.items():
            single, _ = best_of(text, graphs, lines[: arguments.single], {1, threads}, (1,))
            file, translations = best_of(text, graphs, lines, {threads}, BATCHES)
            report[precision] = {"single": single, "file": file}
            if arguments.translations:
                path = Path(f"{arguments.translations}.{precision}")
                path.write_text("".join(line + "\n" for line in translations), "utf-8")
    print(json.dumps(report))


if __name__ == "__main__":
    main()
