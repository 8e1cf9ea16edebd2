"""Holds ONNX Runtime against Gradus on exported models, at sizes that were not traced.

Usage: export.py BUILD_DIR [TEXT]    with TEXT, only the cases whose description holds it

Each export must pass onnx.checker, and give Gradus's logits, attention and greedy translations.
An error is the largest absolute difference. Last, the manual's program translates text.
"""

import itertools
import json
import re
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import InferenceSession, SessionOptions  # type: ignore[import-untyped]

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "examples"))
from onnx_text import SOS  # noqa: E402
from translate_onnx import Model  # noqa: E402

Changes = dict[str, object]
Pairs = list[list[list[int]]]


def run(*command: str | Path, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def load(path: Path) -> InferenceSession:
    onnx.checker.check_model(path, full_check=True)
    options = SessionOptions()
    options.intra_op_num_threads = 1
    return InferenceSession(path, options)


def forced_error(
    folder: Path, encoder: InferenceSession, decoder: InferenceSession, pairs: Pairs
) -> float:
    """Feeds Gradus's translations. The source is padded with an id that must have no effect."""
    sources, targets = zip(*pairs, strict=True)
    longest, steps = max(map(len, sources)), max(map(len, targets))
    padded = [ids + [5] * (longest - len(ids)) for ids in sources]
    start = encoder.run(None, {"source": padded, "lengths": list(map(len, sources))})
    feed = dict(zip([output.name for output in encoder.get_outputs()], start, strict=True))
    names = [output.name for output in decoder.get_outputs()]
    ours = {
        path.name.split()[0]: np.fromfile(path, np.float32).reshape(len(pairs), steps, -1)
        for path in folder.glob(f"* {len(pairs)}")
    }
    assert ours.keys() == {name for name in names if "state" not in name}
    errors = []
    for time in range(steps):
        feed["previous"] = [[SOS, *ids][min(time, len(ids))] for ids in targets]
        results = dict(zip(names, decoder.run(None, feed), strict=True))
        feed |= {name: results["next_" + name] for name in feed if name.startswith("state")}
        real = [time < len(ids) for ids in targets]
        errors += [abs(results[name][real] - x[real, time]).max() for name, x in ours.items()]
    return float(np.max(errors))


def compare(driver: Path, preset: str, changes: Changes, tolerance: float) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        batches = json.loads(run(driver, folder, preset, json.dumps(changes)))
        encoder, decoder = load(folder / "encoder.onnx"), load(folder / "decoder.onnx")
        error = np.max([forced_error(folder, encoder, decoder, pairs) for pairs in batches])
    model = Model(encoder, decoder)
    same = all(model.search(source, 1)[0][1] == ids for pairs in batches for source, ids in pairs)
    good = same and bool(error <= tolerance)
    verdict = "ok" if good else "DIFFERS"
    print(f"{error:8.1e} {'same' if same else 'other':7}{verdict:8}{preset} {changes}", flush=True)
    return good


def cases(driver: Path) -> list[tuple[str, Changes, float]]:
    lines = (line.split() for line in run(driver).splitlines())
    choices = {name: names.split("|") for name, names in lines}
    changes: list[Changes] = [
        {"cell": cell, "attention": score, "query": query}
        for cell, score, query in itertools.product(
            choices["cell"], choices["attention"], choices["query"]
        )
        if score != "none" or query == "previous"
    ]
    changes += [
        {"local": local, "window": 2, "copy": copy, "coverage": coverage, "query": query}
        for local, copy, coverage, query in itertools.product(
            choices["local"], [False, True], [False, True], choices["query"]
        )
    ]
    changes += [{"query": "current", "input-feeding": True, "coverage": c} for c in (False, True)]
    changes += [{"cell": cell, "layers": 3, "bidirectional": True} for cell in choices["cell"]]
    changes += [
        {"architecture": "transformer", "layers": layers, "heads": heads, "tie": tie}
        for layers, heads, tie in [(1, 1, False), (6, 3, True)]
    ]
    # With copying, a word without a chance has the logit -46, where floats are 4e-6 apart.
    tiny = [
        ("classic", {"embed": 6, "hidden": 11} | change, 1e-4 if change.get("copy") else 1e-5)
        for change in changes
    ]
    return tiny + [(preset, {}, 1e-4) for preset in choices["preset"]]


TYPED = [
    "我們喜歡Zork!",
    "",
    "他有37本书。她在2019年3月买了一台iPhone 15 Pro。",
    "你喜欢茶吗",
    "她买了三百零五本书，二〇三一年十二万三个",
    "我姐姐昨天买了一辆车，她的老师正在喝茶；那个男孩用过那台电脑，好",
    "他说：“AT&T和C#。”魑魅写信给help@example.org.",
    "猫猫猫猫猫猫，我的狗和我的猫和我的书和我的车",
]
TYPED_ENGLISH = [
    "He is tired. Mr. Zork doesn't want 37 books",
    '"Is it AT&T\'s car?" she asked ... (for US$5) !',
    "My sister bought a car yesterday, her teacher is drinking tea, and that boy has used a pen.",
]


def write_corpora(gradus: Path, folder: Path) -> None:
    """One with quotation marks in its targets, and one of dates."""
    pairs = (line.split("\t") for line in run(gradus, "corpus", "builtin").splitlines())
    (folder / "quoted").write_text("".join(f'{zh}\t- "{en}" (5%)\n' for zh, en in pairs), "utf-8")
    days = (date(1990, 1, 1) + timedelta(7 * n) for n in range(2000))
    (folder / "dates").write_text("".join(f"{day:%d %B %Y}\t{day}\n" for day in days))


def the_manuals_program_translates(gradus: Path, corpus: str, flags: str) -> bool:
    """A source that the program cannot split comes as tokens, and it may refuse a typed line."""
    program, as_tokens = ROOT / "examples/translate_onnx.py", "--source-tokenizer" in flags
    pairs = run(gradus, "corpus", "builtin:test").splitlines()[:60]
    english = "--reverse" in flags
    lines = [pair.split("\t")[english] for pair in pairs] + (TYPED_ENGLISH if english else TYPED)
    if corpus == "dates":
        lines = [f"{day} {month} 2001" for day in range(10, 29) for month in ("May", "July", "mAY")]
    text = "".join(f"{line}\n" for line in lines)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = folder / "model.safetensors"
        write_corpora(gradus, folder)
        small = f"--embed 32 --hidden 48 --lr 0.02 --max-steps 300 --batch 32 {flags}".split()
        run(gradus, "train", folder / corpus if corpus else "builtin", "--out", model, *small)
        run(gradus, "export", model, "--out", folder / "onnx")
        ours = run(gradus, "translate", model, text=text).splitlines()
        if as_tokens:
            text = run(gradus, "tokenize", "--with", model, text=text)
            written = folder / "onnx/target.tokenizer.json"
            assert run(gradus, "tokenize", "--with", written, text="the cat\n").split()
        command = [sys.executable, str(program), str(folder / "onnx"), *["--tokens"] * as_tokens]
        done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    refused = {int(n) for n in re.findall(r"^line (\d+): ", done.stderr, re.MULTILINE)}
    expected = ["" if number in refused else line for number, line in enumerate(ours, 1)]
    good = done.stdout.splitlines() == expected and len(set(expected)) > len(lines) / 4
    good &= done.returncode == bool(refused) and all(as_tokens and n > len(pairs) for n in refused)
    print(f"the manual's program, {corpus or 'builtin'} {flags}: {'ok' if good else 'DIFFERS'}")
    if not good:
        print(done.stderr, *set(expected) ^ set(done.stdout.splitlines()), sep="\n")
    return good


PROGRAM_CASES = [
    ("", ""),
    ("", "--copy"),
    ("", "--reverse"),
    ("", "--attention none"),
    ("", "--architecture transformer"),
    ("", "--source-tokenizer bpe --target-tokenizer bpe --subwords 700"),
    ("", "--source-tokenizer wordpiece --target-tokenizer wordpiece --subwords 700"),
    ("quoted", ""),
    ("quoted", "--no-prose"),
    ("dates", ""),
]


def main() -> int:
    build, wanted = Path(sys.argv[1]), "".join(sys.argv[2:])
    driver = build / "programs/tests/parity/export"
    print("   error greedy")
    results = [compare(driver, *case) for case in cases(driver) if wanted in str(case)]
    if wanted in "the manual's program":
        results += [the_manuals_program_translates(build / "gradus", *c) for c in PROGRAM_CASES]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
