"""What becomes of lines as people type them: numbers, names, no stop, several sentences.

The sentence frames and the dictionary here are model-written.
"""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lab import Lab, Model, lines, print_table, spread


@dataclass(frozen=True)
class Language:
    space: str
    comma: str
    numbers: str = ""  # frames with a {} in each, and | between them
    names: str = ""


CHINESE = Language(
    "",
    "，",
    "他有{}个朋友。|我们学校有{}名老师。|这件衣服{}元。|她住在{}号房间。|我等了{}分钟。"
    "|请翻到第{}页。|那座桥有{}米长。|他们在{}年搬了家。|你为什么买了{}个苹果？|答案是{}。",
    "我的朋友叫{}。|{}是一家大公司。|你认识{}吗？|她每天都用{}。|我们明天去{}。"
    "|他给{}写了一封信。|{}和我一起吃了午饭。|我不喜欢{}。|这是{}的书。|我想买一个{}。",
)
ENGLISH = Language(
    " ",
    ", ",
    "He has {} friends.|Our school has {} teachers.|This coat costs {} dollars."
    "|She lives in room {}.|I waited for {} minutes.|Please turn to page {}."
    "|That bridge is {} meters long.|They moved in {}.|Why did you buy {} apples?"
    "|The answer is {}.",
    "My friend is called {}.|{} is a big company.|Do you know {}?|She uses {} every day."
    "|We are going to {} tomorrow.|He wrote a letter to {}.|{} had lunch with me."
    "|I don't like {}.|This is {}'s book.|I want to buy a {}.",
)
GERMAN = Language(
    " ",
    ", ",
    "Ein Mann trägt ein Trikot mit der Nummer {}.|{} Kinder spielen im Park."
    "|Eine Frau wartet auf den Bus {}.|Ein Hund läuft {} Meter.|Ich habe {} Bücher.",
    "Ein Mann steht vor einem Schild von {}.|{} spielt mit einem Hund.|Zwei Frauen gehen durch {}."
    "|Ein Junge hält ein {} in der Hand.|Ich kenne {}.",
)
NAMES = "Priya Okafor iPad NASA YouTube Zürich McAllister eBay PyTorch AT&T C# Kwame".split()
ENTRIES = """
water:水 school:学校 book:书 dog:狗 cat:猫 tomorrow:明天 yesterday:昨天 today:今天 teacher:老师
friend:朋友 money:钱 car:车 door:门 doctor:医生 coffee:咖啡 tea:茶 music:音乐 why:为什么 who:谁
father:父亲 mother:母亲 english:英语 french:法语 japan:日本 boston:波士顿 mary:玛丽 room:房间
eat:吃 know:知道 like:喜欢 buy:买 drink:喝 help:帮 need:需要 work:工作 time:时间 rain:雨
letter:信 problem:问题 train:火车 morning:早上 house:房子 children:孩子 happy:高兴 busy:忙 tired:累
"""
DICTIONARY = dict(entry.split(":") for entry in ENTRIES.split())


def translate(lab: Lab, model: Model, sources: Iterable[str]) -> list[str]:
    return lab.translate(model, sources, flags="")  # the default search


def bleu(
    lab: Lab, said: Sequence[str], wanted: Sequence[Sequence[str]], cased: bool = False
) -> float:
    """A line with fewer references than another repeats its last, which changes no count."""
    files = [lab.folder / f"references{n}.txt" for n in range(max(map(len, wanted)))]
    for n, file in enumerate(files):
        file.write_text("".join(f"{texts[min(n, len(texts) - 1)]}\n" for texts in wanted), "utf-8")
    flags = ["--json"] if cased else ["--json", "--lowercase"]
    text = "".join(f"{line}\n" for line in said)
    return float(json.loads(lab.run("gradus", "score", *files, *flags, text=text))["bleu"])


def share_carried(lab: Lab, model: Model, frames: str, fillers: Sequence[str]) -> float:
    each = frames.split("|")
    sources = [each[i % len(each)].format(filler) for i, filler in enumerate(fillers)]
    found = [
        re.search(rf"(?<![A-Za-z0-9]){re.escape(filler)}(?![A-Za-z0-9])", said)
        for filler, said in zip(fillers, translate(lab, model, sources), strict=True)
    ]
    return 100 * sum(map(bool, found)) / len(found)


def without_stop(sentence: str) -> str:
    return sentence.rstrip("。？！.?! ")


def share_of_bleu(
    lab: Lab, model: Model, pairs: Sequence[tuple[str, str]], size: int, joints: tuple[str, str]
) -> float:
    """The BLEU of `size` sentences on a line, as a share of theirs when each stands alone."""

    def join(sentences: Sequence[str], joint: str) -> list[str]:
        groups = zip(*[iter(sentences)] * size, strict=False)
        trim = without_stop if joint.strip() else str
        return [joint.join([*map(trim, group[:-1]), group[-1]]) for group in groups]

    sources, targets = zip(*pairs, strict=True)
    wanted = [[line] for line in join(targets, joints[1])]
    together = translate(lab, model, join(sources, joints[0]))
    alone = join(translate(lab, model, sources), joints[1])
    return 100 * bleu(lab, together, wanted) / bleu(lab, alone, wanted)


def goes_in_circles(line: str) -> bool:
    """One to four words three times in a row, or four words four times anywhere."""
    words = re.findall(r"[A-Za-z0-9']+|[^\W_]", line.lower())
    fours = Counter(zip(words, words[1:], words[2:], words[3:], strict=False))
    in_a_row = re.search(r"(?<!\S)((?:\S+ ){1,4})\1\1", " ".join(words) + " ")
    return bool(in_a_row) or max(fours.values(), default=0) >= 4


def share_of_true_peaks(lab: Lab, model: Model, sources: Sequence[str]) -> float:
    """Sentences are read twenty to a line, since each is translated alone anyway."""
    chosen = [s for s in sources if any(word in s for word in DICTIONARY.values())]
    hits = []
    for first in range(0, len(chosen), 20):
        line = "".join(chosen[first : first + 20])
        reading = json.loads(lab.run("gradus", "attend", model.path, line, "--json"))
        sentences, sentence = "".join(reading["source"]).split("<eos>"), 0
        for token, weights in zip(reading["target"], reading["weights"], strict=True):
            word = DICTIONARY.get(token.lower())
            if word and word in sentences[sentence]:
                hits.append(reading["source"][weights.index(max(weights))] in word)
            sentence += token == "<eos>"
    return 100 * sum(hits) / len(hits)


def measure(
    lab: Lab,
    model: Model,
    pairs: Sequence[tuple[str, str]],
    languages: tuple[Language, Language],
    long_lines: Sequence[str],
) -> dict[str, float]:
    source, target = languages
    items = defaultdict(list)
    for sentence, translation in pairs:
        items[sentence].append(translation)
    sources, wanted = list(items), list(items.values())
    said, long_said = translate(lab, model, sources), translate(lab, model, long_lines)
    score = bleu(lab, said, wanted)
    chance = random.Random(1)
    numbers = [str(chance.randrange(13, 10 ** chance.randint(2, 4))) for _ in range(40)]
    stopped = [s for s in sources if s != without_stop(s)]  # or nothing shows where it ends
    shuffled = chance.sample([(s, items[s][0]) for s in stopped], len(stopped))
    return {
        "BLEU": score,
        "Lines with `<unk>`": sum("<unk>" in line for line in said + long_said),
        "Numbers that come through, %": share_carried(lab, model, source.numbers, numbers),
        "Names that come through, %": share_carried(lab, model, source.names, (NAMES * 4)[:40]),
        "BLEU lost when case counts": score - bleu(lab, said, wanted, cased=True),
        "BLEU lost without the final stop": score
        - bleu(lab, translate(lab, model, map(without_stop, sources)), wanted),
        "Two sentences on a line, % of the BLEU": share_of_bleu(
            lab, model, shuffled, 2, (source.space, target.space)
        ),
        "Three clauses on a line, % of the BLEU": share_of_bleu(
            lab, model, shuffled, 3, (source.comma, target.comma)
        ),
        "Long lines that go in circles, %": 100
        * sum(map(goes_in_circles, long_said))
        / len(long_said),
    } | (
        {"Strongest weight on the dictionary's word, %": share_of_true_peaks(lab, model, stopped)}
        if source is CHINESE
        else {}
    )


def long_text(lab: Lab, language: str) -> list[str]:
    with open(lab.real(f"long-zh-en/flores200.{language}")[0], encoding="utf-8") as file:
        return lines(file.read())


def main() -> None:
    lab = Lab()
    tatoeba, multi30k = lab.tatoeba(), lab.multi30k()
    test, german_test = lab.pairs(tatoeba.test), lab.pairs(multi30k.test)
    columns = {
        f"`{preset}`": [
            measure(lab, model, test, (CHINESE, ENGLISH), long_text(lab, "zh"))
            for model in lab.train_seeds(tatoeba, f"--preset {preset}")
        ]
        for preset in ("quick", "best", "transformer")
    }
    backwards = [(english, chinese) for chinese, english in test]
    model = lab.train(tatoeba, "--reverse")
    columns["English to Chinese"] = [
        measure(lab, model, backwards, (ENGLISH, CHINESE), long_text(lab, "en"))
    ]
    german = [without_stop(sentence) for sentence, _ in german_test]
    run_on = [" und ".join(german[i : i + 3]) + "." for i in range(0, len(german), 3)]
    model = lab.train(multi30k, "")
    columns["German to English"] = [measure(lab, model, german_test, (GERMAN, ENGLISH), run_on)]
    rows = (
        [
            row,
            *(
                spread([r[row] for r in runs]) if row in runs[0] else ""
                for runs in columns.values()
            ),
        ]
        for row in columns["`quick`"][0]
    )
    print_table("Typed lines", ["", *columns], rows)


if __name__ == "__main__":
    main()
