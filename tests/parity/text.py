"""Holds the tokenizers and BLEU against NLTK and sacreBLEU.

Usage: python tests/parity/text.py BUILD_DIR [DATA_DIR]

With DATA_DIR, every line of every text file under it is compared too.
"""

import itertools
import json
import logging
import random
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nltk.tokenize import TreebankWordTokenizer  # type: ignore[import-untyped]
from nltk.translate import bleu_score  # type: ignore[import-untyped]
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

BLEU_TOKENIZERS = ["13a", "zh", "none", "char"]  # in the order of nn_bleu_tokenizer
TOLERANCE = 1e-6
SAMPLE = 300  # lines of each file that BLEU is compared on; tokens are compared on all
MAX_SENTENCE = 2000  # characters
MAX_ROUND_TRIP_LOSS = 0.1  # "can not" and "cannot" have the same tokens

TRICKY = [
    "",
    "   ",
    '"Hi," she said. "I can\'t pay $3.50."',
    "They'll've gone; I'D'VE said 'tis the dogs' (and cats') day...",
    "Gonna, wanna, wanna go, cannot, gimme, lemme, gotta, d'ye, more'n, 'Twas",
    "''Two'' ``ticks`` at 10:30, for 3,000.50 -- or 5-6%?!",
    "Mr. O'Neil <skipped> wrote &quot;a&amp;lt;b&quot; to me@example.org.)\"  ",
    "İSTANBUL ΟΔΟΣ Straße écannot cannoté ,٣",
    "他说：“我爱𠮷—真的…” .5 A.B，Ｔｏｍ。",
    "line\u2028separator\u00a0and\u3000other\x1cspaces\x85here.",
]
PIECES = [
    *"\"'`.,:;?!()[]{}<>-$%&#@/_ ",
    *["  ", "''", "``", "...", "--", "\t", "\u00a0", "\u2028", "“", "’", "。", "，"],
    *["'s", "'S", "'m", "'d", "'ll", "'LL", "'Re", "'ve", "n't", "N'T", "'t", "is", "was"],
    *["can", "not", "Cannot", "wanna", "GONNA", "d'ye", "more'n", "'tis", "'twas", "gotta"],
    *["a", "Tom", "é", "e\u0301", "3", "42", "٣", "²", "我", "𠮷", "&amp;", "&lt;", "<skipped>"],
]


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def run(command: Sequence[str | Path], lines: Sequence[str]) -> list[str]:
    text = "".join(line + "\n" for line in lines)
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr.decode())
    return done.stdout.decode().split("\n")[:-1]


def ask(build: Path, requests: Sequence[dict[str, Any]]) -> list[Any]:
    lines = run(
        [build / "programs/tests/parity/text"], [json.dumps(request) for request in requests]
    )
    return [json.loads(line) for line in lines]


def expect_same(what: str, inputs: Sequence[Any], ours: list[Any], theirs: list[Any]) -> None:
    for given, our, their in zip(inputs, ours, theirs, strict=True):
        if abs(our - their) > TOLERANCE if isinstance(our, float) else our != their:
            sys.exit(f"{what} differs on {given!r}:\n  gradus {our!r}\n  peer   {their!r}")


def check_tokens(build: Path, lines: list[str]) -> None:
    treebank = TreebankWordTokenizer()
    ours = run([build / "gradus", "tokenize", "--with", "treebank"], lines)
    expect_same("treebank", lines, ours, [" ".join(treebank.tokenize(line)) for line in lines])
    for index, name in enumerate(BLEU_TOKENIZERS):
        lowercase = name == "13a"
        peer = BLEU(tokenize=name, lowercase=lowercase)
        requests = [{"text": line, "tokenizer": index, "lowercase": lowercase} for line in lines]
        theirs = [" ".join(peer._preprocess_segment(line).split()) for line in lines]
        expect_same(name, lines, ask(build, requests), theirs)


def damage(line: str, generator: random.Random) -> str:
    """A plausible translation: the line with a stretch dropped or repeated, or in capitals."""
    start = generator.randint(0, len(line))
    end = generator.randint(start, len(line))
    return generator.choice([line, line.upper(), line[:start] + line[end:], line[:end] + line])


def score(build: Path, hypotheses: list[str], references: list[list[str]], *flags: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(index)) for index in range(len(references))]
        for path, lines in zip(paths, references, strict=True):
            path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return json.loads(run([build / "gradus", "score", "--json", *flags, *paths], hypotheses)[0])


def check_corpus_bleu(build: Path, sample: list[str], generator: random.Random) -> None:
    hypotheses = [damage(line, generator) for line in sample]
    streams = [sample, [damage(line, generator) for line in sample]]
    for name, lowercase, count in itertools.product(BLEU_TOKENIZERS, [False, True], [1, 2]):
        flags = ["--tokenize", name, *["--lowercase"] * lowercase]
        ours = score(build, hypotheses, streams[:count], *flags)
        peer = BLEU(tokenize=name, lowercase=lowercase).corpus_score(hypotheses, streams[:count])
        chrf = CHRF(lowercase=lowercase).corpus_score(hypotheses, streams[:count]).score
        fields = ["chrf", "bleu", "brevity_penalty", "hypothesis_length", "reference_length"]
        expect_same(
            f"corpus BLEU with {flags}",
            [*fields, *["precision"] * 4],
            [*(ours[field] for field in fields), *ours["precisions"]],
            [chrf, peer.score, peer.bp, peer.sys_len, peer.ref_len, *peer.precisions],
        )


def check_single_sentences(build: Path, sample: list[str], generator: random.Random) -> None:
    """One to four references each, with every kind of smoothing and order."""
    for unsmoothed, effective in itertools.product([False, True], repeat=2):
        requests, nltk_scores, sacrebleu_scores = [], [], []
        peer = BLEU(
            tokenize="none",
            smooth_method="none" if unsmoothed else "exp",
            effective_order=effective,
        )
        for line in sample:
            text = damage(line, generator)
            references = [damage(line, generator) for _ in range(generator.randint(1, 4))]
            requests.append(
                {
                    "text": text,
                    "references": references,
                    "tokenizer": BLEU_TOKENIZERS.index("none"),
                    "unsmoothed": unsmoothed,
                    "effective_order": effective,
                }
            )
            nltk_score = bleu_score.sentence_bleu(
                [reference.split() for reference in references],
                text.split(),
                smoothing_function=None if unsmoothed else bleu_score.SmoothingFunction().method3,
                auto_reweigh=effective,
            )
            nltk_scores.append(100 * nltk_score)
            sacrebleu_scores.append(peer.sentence_score(text, references).score)
        ours = ask(build, requests)
        expect_same("sentence BLEU", requests, [our["sentence"] for our in ours], nltk_scores)
        expect_same("one-line BLEU", requests, [our["corpus"] for our in ours], sacrebleu_scores)


def check_lines(build: Path, name: str, lines: list[str]) -> None:
    generator = random.Random(1)
    check_tokens(build, lines)
    sample = [line[:MAX_SENTENCE] for line in generator.sample(lines, min(len(lines), SAMPLE))]
    check_corpus_bleu(build, sample, generator)
    check_single_sentences(build, sample, generator)
    print(f"{name}: tokens of {len(lines)} lines, and BLEU and chrF on {len(sample)} agree")


def check_round_trip(build: Path, name: str, english: list[str], chinese: list[str]) -> None:
    """The BLEU of a perfect model: references, as a model sees and writes them, against raw."""
    scores = []
    for tokenizer, lines in [("treebank", english), ("chars", chinese)]:
        written = ask(build, [{"text": line, "round_trip": tokenizer} for line in lines])
        scores.append(score(build, written, [lines], "--lowercase")["bleu"])
    print(f"{name}: round trip BLEU {scores[0]:.2f} in English, {scores[1]:.2f} in Chinese")
    if scores[0] < 100 - MAX_ROUND_TRIP_LOSS:
        sys.exit("the Treebank detokenizer loses BLEU")


def check_file(build: Path, name: str, lines: list[str]) -> None:
    rows = [line.split("\t") for line in lines]
    if all(len(row) == 3 for row in rows):  # Tatoeba: English, Chinese, credit
        english, chinese = [row[0] for row in rows], [row[1] for row in rows]
        check_round_trip(build, name, english, chinese)
        lines = english + chinese
    check_lines(build, name, lines)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    warnings.filterwarnings("ignore", module="nltk")  # it warns about every score of 0
    logging.getLogger("sacrebleu").setLevel(logging.ERROR)
    build = Path(sys.argv[1]).resolve()
    generator = random.Random(0)
    seeded = ["".join(generator.choices(PIECES, k=generator.randint(1, 14))) for _ in range(30000)]
    check_lines(build, "tricky", TRICKY)
    check_lines(build, "seeded", seeded)
    for data in map(Path, sys.argv[2:]):
        paths = [path for path in sorted(data.rglob("*")) if path.is_file()]
        if not paths:
            sys.exit(f"{data} holds no files")
        for path in paths:
            check_file(build, str(path.relative_to(data)), read_lines(path))


if __name__ == "__main__":
    main()
