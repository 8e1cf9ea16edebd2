"""How many words are repeated and dropped, with each use of coverage and with none?

A word is repeated each time it stands again, past the number of times that the reference has it.
It is dropped each time the reference has it and the translation does not.
"""

import re
from collections import Counter

from lab import GREEDY, SMALL, Lab, Model, Pair, builtin, print_table, spread

TEST = ["builtin:test,words=11-40,pairs=500"]
VARIANTS = [  # flags for training, and for the search
    ("", ""),
    ("--coverage", ""),
    ("--coverage-loss 0.5", ""),
    ("--coverage --coverage-loss 0.5", ""),
    ("", "--beam 5"),
    ("", "--beam 5 --length-penalty 0"),
    ("", "--beam 5 --length-penalty 0 --coverage-penalty 0.3"),
]


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def faults(lab: Lab, model: Model, search: str, pairs: list[Pair]) -> tuple[float, float]:
    """Repeated and dropped words, for every 100 words of the references."""
    repeated = dropped = total = 0
    translations = lab.translate(model, (source for source, _ in pairs), search or GREEDY)
    for (_, reference), translation in zip(pairs, translations, strict=True):
        wanted, written = words(reference), words(translation)
        repeated += sum(max(0, count - max(1, wanted[word])) for word, count in written.items())
        dropped += (wanted - written).total()
        total += wanted.total()
    return 100 * repeated / total, 100 * dropped / total


def main() -> None:
    lab = Lab()
    pairs = lab.pairs(TEST)
    flags = f"{SMALL} --epochs 3 --query current --attention dot"
    rows = []
    for training, search in VARIANTS:
        models = lab.train_seeds(builtin(), f"{flags} {training}")
        repeated, dropped = zip(*(faults(lab, m, search, pairs) for m in models), strict=True)
        bleu = [lab.evaluate(model, search or GREEDY, TEST)["bleu"] for model in models]
        name = f"`{training or search}`" if training or search else "none"
        rows.append([name, spread(repeated), spread(dropped), spread(bleu)])
    head = ["", "Repeated in 100 words", "Dropped in 100 words", "BLEU"]
    print_table("Coverage, on synthetic sentences of 11 to 40 words", head, rows)


main()
