"""Text to ids and back, for an exported model. Each section follows the C file that it names."""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

SOS, EOS, UNK = 1, 2, 3
SOURCE, TARGET = 0, 1
NUMBER, WORD, MARK = "<number>", "<word>", "\ufffc"
STOPS = set(".。?？!！")
MOST_TOKENS = 1024


class Refusal(Exception):
    """This line cannot be translated as Gradus would."""


# ---- nn/text/normalize.c ----

HAN = "[⺀-⿕々〇〡-〩㐀-䶿一-鿿\uf900-\ufad9\U00020000-\U0003ffff]"
KANA = "[ぁ-ゖァ-ヺ]"
STRAIGHT = str.maketrans("‘’‚‛『』“”„‟「」", "'" * 6 + '"' * 6)


def is_mostly(text: str, such: str) -> bool:
    count = len(re.findall(such, text))
    return count >= max(1, len(re.findall(r"[^\W\d_]+", re.sub(such, " ", text))))


def is_japanese(text: str) -> bool:
    return bool(re.search(KANA, text)) and is_mostly(text, f"{HAN}|{KANA}")


def tidy(text: str) -> str:
    visible = (
        c
        for c in text
        if c.isspace() or c in "\u200c\u200d" or unicodedata.category(c) not in ("Cc", "Cf")
    )
    return unicodedata.normalize("NFC", " ".join("".join(visible).split()))


def normalize(text: str, keep_japanese: bool = True, script: str = "Zzzz") -> str:
    plain, by_sentence = tidy(text), script in ("Hani", "Zzzz")  # Chinese, or not known
    if script == "Hira" or (by_sentence and keep_japanese and is_japanese(text)):
        return plain
    wide = "[\uff00-\uffe2\uffe4-\uffefﬀ-ﬆ]"
    plain = re.sub(wide, lambda c: unicodedata.normalize("NFKD", c[0]), plain)
    plain = unicodedata.normalize("NFC", plain.translate(STRAIGHT))
    if not (by_sentence and is_mostly(plain, HAN)):
        return plain.replace("。", ".").replace("…", "...")
    plain = re.sub(rf"(?<={HAN})\.(?![.A-Za-z0-9])|(?<!\.)\.\Z", "。", plain)
    marks = r"[?!;()]|(?<![0-9])[,:](?!/)|[,:](?![0-9/])"
    return re.sub(marks, lambda c: chr(ord(c[0]) + 0xFEE0), plain)


# ---- nn/text/chars.c, chinese.c and words.c ----

OPENING, CLOSING = "([{¿¡«“‘$£€¥", ".,:;?!%)]}»”’"
ELISION, CLITIC = "(?i:qu|[cdjlmnst])'", "(?i:n't|'(?:[smd]|ll|re|ve))"


def is_wide(character: str) -> bool:
    """Korean is wide too, but has spaces."""
    wide = unicodedata.east_asian_width(character) in "WF"
    return wide and "HANGUL" not in unicodedata.name(character, "")


def split_chars(text: str, latin_words: bool) -> list[str]:
    chinese = is_mostly(text, HAN)

    def mark(space: re.Match[str]) -> str:
        sides = text[space.start() - 1], text[space.end()]
        return "▁" if all(not is_wide(c) and (not chinese or c.isalnum()) for c in sides) else " "

    latin = r"(?:[A-Za-zªºÀ-ÖØ-öø-ʸḀ-ỿ]|[0-9](?:[.,:](?=[0-9]))?)+|"
    pattern = (latin if latin_words and re.search(HAN, text) else "") + r"\S"
    return re.findall(pattern, re.sub(" ", mark, text))


def join_chars(tokens: list[str]) -> str:
    text = "".join(tokens)
    if is_mostly(text, HAN) and not is_japanese(text):
        for straight, curly in (('"', "“”"), ("(?<![A-Za-z])'|'(?![A-Za-z])", "‘’")):
            first, *rest = re.split(straight, text)
            text = first + "".join(curly[i % 2] + part for i, part in enumerate(rest))
    return text.replace("▁", " ")


def split_words(text: str) -> list[str]:
    tokens = []
    for chunk in text.translate(str.maketrans("，。？！：；（）", ",.?!:;()")).split():
        rest = chunk.lstrip(OPENING + "\"'")
        word = rest.rstrip(CLOSING + "\"'")
        if not word:
            tokens.append("▁" + chunk)
            continue
        stem, clitic, *_ = *re.split(f"({CLITIC})$", word), ""
        tokens += chunk[: -len(rest)].translate(str.maketrans("\"'", "“‘"))
        tokens += filter(None, [*re.split(f"^({ELISION})", stem), clitic])
        tokens += re.findall(r"\.+|.", rest[len(word) :].translate(str.maketrans("\"'", "”’")))
    return tokens


def join_words(tokens: list[str]) -> str:
    text = ""
    for left, token in pairwise(["(", *tokens]):
        leans_right = left in set(OPENING) or re.fullmatch(ELISION, left)
        leans_left = token in set(CLOSING) or re.fullmatch(rf"\.+|{CLITIC}", token)
        text += "" if leans_right or leans_left else " "
        text += token.translate(STRAIGHT) if len(token) == 1 else token.removeprefix("▁")
    return text


# ---- nn/text/treebank.c and subwords/ ----

FUSED = "can not|d 'ye|gim me|gon na|got ta|lem me|more 'n|wan na|'t is|'t was".split("|")


def join_treebank(tokens: list[str]) -> str:
    text = ""
    for left, token in pairwise(["(", *tokens]):
        leans_right = left in [*"([{<", "``"] or (left in "$#" and re.match("[A-Za-z0-9]", token))
        leans_left = token in [*".,:;?!%)]}>", "''", "..."] or f"{left} {token}".lower() in FUSED
        clitic = left != "'t" and re.fullmatch(f"'|{CLITIC}", token)
        text += "" if leans_right or leans_left or clitic else " "
        text += '"' if token in ("``", "''") else token
    return text


def join_bpe(tokens: list[str]) -> str:
    spelled = "".join(tokens).replace("▁", " ").encode()  # an odd byte is spelled ‹E6›
    text = re.sub("‹([0-9A-F]{2})›".encode(), lambda b: bytes.fromhex(b[1].decode()), spelled)
    return join_chars([tidy(text.decode(errors="replace"))])


def join_wordpiece(tokens: list[str]) -> str:
    text = ""
    for token in tokens:
        close = not text or token.startswith("##") or is_wide(text[-1]) or is_wide(token[0])
        in_number = re.search("[0-9][.,:]$", text) and token[0] in "0123456789"
        in_quotes = '"' in (text[-1:], token[0]) and re.search(r'(^|[ (\[{])"[^"]*$', text)
        leans = text[-1:] in "([{$#'-/" or token[0] in ".,:;?!%)]}'-/"
        text += ("" if close or in_number or in_quotes or leans else " ") + token.removeprefix("##")
    return join_chars([tidy(text)])


JOIN = {
    "chars": join_chars,
    "words": join_words,
    "treebank": join_treebank,
    "bpe": join_bpe,
    "wordpiece": join_wordpiece,
}

# ---- nn/text/prose.c ----

MONTHS = "一 二 三 四 五 六 七 八 九 十 十一 十二".split()
NUMERALS = {
    c: n for n, same in enumerate("零〇 一 二两兩 三 四 五 六 七 八 九".split()) for c in same
}
NUMERALS |= {"十": 10, "百": 100, "千": 1000, "万": 10000, "萬": 10000}


def in_digits(numeral: re.Match[str]) -> str:
    total, digits, unit = 0, 0, 10
    for value in map(NUMERALS.__getitem__, numeral[0]):
        if value < 10:
            digits, unit = 10 * digits + value, unit if value else 10
        else:
            total = (total + digits) * value if value == 10000 else total + max(digits, 1) * value
            digits, unit = 0, value
    return str(total + digits * unit // 10)


def is_word(token: str) -> bool:
    return any(c.isalnum() or (unicodedata.category(c) == "So" and c != "▁") for c in token)


def is_number(token: str) -> bool:
    return any(c.isdecimal() for c in token) and not any(c.isalpha() for c in token)


def split_after(pattern: re.Pattern[str], text: str) -> list[str]:
    ends = [match.end(1) for match in pattern.finditer(text) if match[1]]
    cuts = [b for a, b in pairwise([0, *ends]) if is_word(text[a:b]) and is_word(text[b:])]
    return [text[a:b] for a, b in pairwise([0, *cuts, len(text)])]


# ---- nn/translator/review.c ----


def most_repeated(ids: list[int], size: int, back_to_back: bool) -> list[int]:
    """The places of the phrase that comes most often."""
    most = [0]
    for first in range(len(ids)):
        places = [first]
        for at in range(first + size, len(ids) - size + 1):
            if at >= places[-1] + size and ids[at : at + size] == ids[first : first + size]:
                places.append(at)
            elif at >= places[-1] + size and back_to_back:
                break
        most = max(most, places, key=len)
    return most


# ---- nn/translator/tokens.c, placeholders.c, copying.c and pieces.c ----


@dataclass
class Piece:
    tokens: list[str]
    typed: list[str] | None  # the same tokens as they were typed, if that is known
    ids: list[int]
    opens: bool = True  # its sentence
    closes: bool = True


class Text:
    def __init__(self, folder: Path):
        about = json.loads((folder / "translator.json").read_text("utf-8"))
        if "habits" not in about:
            raise SystemExit(f"{folder} is from Gradus 0.1: export the model again")
        self.settings, self.habits, self.prose = about["settings"], about["habits"], about["prose"]
        self.patterns = {name: re.compile(text) for name, text in about["patterns"].items()}
        self.unspaced, self.placeholders = about["unspaced"], about["placeholders"]
        self.tokenizer = [self.settings[f"{side}-tokenizer"] for side in ("source", "target")]
        self.words = [about[f"{side}_vocabulary"] for side in ("source", "target")]
        self.ids = [{word: i for i, word in enumerate(side) if i > UNK} for side in self.words]
        self.script = about["source_script"]
        folding = about.get("source_folding", {})
        self.simplified = {ord(c): plain for c, plain in folding.items() if re.match(HAN, c)}

    def is_unspaced(self, token: str) -> bool:
        return bool(self.patterns["unspaced"].match(token))

    def is_literal(self, token: str) -> bool:
        foreign = self.unspaced[SOURCE] and not self.is_unspaced(token) and is_word(token)
        return is_number(token) or bool(foreign)

    def is_gap(self, side: int, id: int) -> bool:
        placeholders = (self.ids[side].get(NUMBER), self.ids[side].get(WORD))
        return id == UNK or (self.placeholders and id in placeholders)

    def tokenize(self, text: str, fold: bool) -> list[str]:
        chars, literals = self.tokenizer[SOURCE] == "chars", []
        if chars and self.prose and self.unspaced[SOURCE]:
            if self.settings["simplify"]:
                text = self.patterns["month"].sub(lambda number: MONTHS[int(number[0]) - 1], text)
            literals = [normalize(found) for found in self.patterns["literal"].findall(text)]
            text = self.patterns["literal"].sub(MARK, text)
        text = normalize(text, self.settings["text-rules"] > 1, self.script)
        if fold:
            text = text.translate(self.simplified)
            text = text.lower() if self.settings["latin-words"] or not chars else text
        tokens = split_chars(text, self.settings["latin-words"]) if chars else split_words(text)
        waiting = iter((word.lower() if fold else word).replace(" ", "▁") for word in literals)
        return [next(waiting, MARK) if token == MARK else token for token in tokens]

    def encode(self, tokens: list[str]) -> list[int]:
        def source_id(token: str) -> int:
            id = self.ids[SOURCE].get(token, UNK)
            if self.placeholders and (self.is_literal(token) or (id == UNK and is_word(token))):
                return self.ids[SOURCE][NUMBER if is_number(token) else WORD]
            if id == UNK and self.settings["copy"]:  # it is told what copying would write
                pointer = len(self.words[TARGET]) + tokens.index(token)
                return len(self.words[SOURCE]) + self.ids[TARGET].get(token, pointer)
            return id

        return [*map(source_id, tokens), EOS]

    def with_stop(self, text: str) -> str:
        if not self.prose or self.settings["text-rules"] > 1 or not is_word(text.rstrip()[-1:]):
            return text
        asks = bool(self.patterns["question"].search(text.rstrip()))
        stop = ("。？" if self.unspaced[SOURCE] else ".?")[asks]
        return text + stop if stop in self.ids[SOURCE] else text

    def with_digits(self, text: str) -> str:
        carried = self.placeholders and not self.habits["long_numerals"]
        return self.patterns["long_numeral"].sub(in_digits, text) if carried else text

    def piece(self, text: str, opens: bool = True, closes: bool = True) -> Piece:
        text = self.with_digits(text)
        tokens, typed = (self.tokenize(self.with_stop(text), fold) for fold in (True, False))
        return Piece(tokens, typed, self.encode(tokens), opens, closes)

    def clauses(self, sentence: str) -> list[Piece]:
        *clauses, last = split_after(self.patterns["clause_end"], sentence)
        pieces: list[Piece] = []
        text = ""
        for count, clause in enumerate(clauses, 1):
            text += clause
            neighbours = [text, last] if count == len(clauses) else [text]
            if all(len(self.tokenize(part, True)) >= 4 for part in neighbours):
                pieces.append(self.piece(text[:-1], not pieces, False))
                text = ""
        return [*pieces, self.piece(text + last, not pieces)]

    def pieces(self, line: str) -> list[Piece]:
        pieces = []
        for sentence in split_after(self.patterns["sentence_end"], line) if self.prose else [line]:
            whole = self.piece(sentence)
            long = self.prose and len(whole.tokens) > self.habits["long_sentence"]
            pieces += self.clauses(sentence) if long else [whole]
        return checked(pieces)

    def given_tokens(self, line: str) -> list[Piece]:
        tokens = line.split()
        text = JOIN[self.tokenizer[SOURCE]](tokens)
        long = len(tokens) > self.habits["long_sentence"]
        for name in ["sentence_end"] + ["clause_end"] * long if self.prose else []:
            if len(split_after(self.patterns[name], text)) > 1:
                raise Refusal("Gradus would cut this line in pieces: give one on each line")
        if self.prose and self.tokenizer[SOURCE] == "wordpiece" and UNK in self.encode(tokens):
            raise Refusal("an unknown token may hide the end of a sentence")
        if self.with_digits(text) != text:
            raise Refusal("Gradus would read a numeral of this line in digits: write it so")
        if self.with_stop(text) != text:
            raise Refusal("this model needs each sentence to end with its stop")
        return checked([Piece(tokens, None, self.encode(tokens))])

    # ---- nn/translator/review.c ----

    def cut_circles(self, piece: Piece, ids: list[int]) -> list[int]:
        words = [id for id, token in zip(piece.ids, piece.tokens, strict=False) if is_word(token)]
        in_a_row = max(len(most_repeated(words, size, True)) for size in range(1, 5))
        anywhere = max(in_a_row, len(most_repeated(words, 2, False)))
        for size, allowed in [(1, in_a_row), (2, in_a_row), (3, anywhere)]:
            while len(places := most_repeated(ids, size, size < 3)) > max(allowed, 2):
                kept = allowed - 1 if size < 3 and allowed > 2 else 0
                ids = ids[: places[kept]] + ids[places[-1] :]
        return ids

    def share_accounted_for(self, piece: Piece, ids: list[int]) -> float:
        words, cues = self.words[TARGET] + piece.tokens, self.habits.get("cues", {})
        cued = {cue for id in ids if id < len(words) for cue in cues.get(words[id], "").split()}
        carried, gaps = self.carried(piece), sum(self.is_gap(TARGET, id) for id in ids)
        others = sum(token in cued and at not in carried for at, token in enumerate(piece.tokens))
        return (min(len(carried), gaps) + others) / len(piece.tokens)

    def review(self, piece: Piece, found: list[tuple[float, list[int]]]) -> list[int]:
        if not self.prose:
            return found[0][1]
        cut = [(score, self.cut_circles(piece, ids)) for score, ids in found]
        return max(cut, key=lambda one: one[0] + 0.8 * self.share_accounted_for(piece, one[1]))[1]

    # ---- nn/translator/writing.c ----

    def carried(self, piece: Piece) -> list[int]:
        pairs = enumerate(zip(piece.tokens, piece.ids, strict=False))
        return [i for i, (token, id) in pairs if is_word(token) and self.is_gap(SOURCE, id)]

    def has_gaps(self, piece: Piece, target: list[int]) -> bool:
        gaps = any(self.is_gap(TARGET, id) for id in target) or self.carried(piece)
        return bool(gaps and self.prose and self.tokenizer[TARGET] not in ("bpe", "wordpiece"))

    def write(self, piece: Piece, target: list[int], attention: list[list[float]] | None) -> str:
        ids, known = target[: len(target) - (target[-1] == EOS)], self.words[TARGET]
        words: list[list[tuple[str, bool]]] = []  # at each step; and whether each is as typed
        for id in ids:
            position = id - len(known)
            if position < 0 or position >= len(piece.tokens):
                words.append([(known[id if position < 0 else UNK], False)])
            else:
                token = as_typed(piece, position) if self.prose else piece.tokens[position]
                words.append([(token, self.prose)])
        words.append([])
        if self.has_gaps(piece, target):
            Draft(self, piece, ids, attention).fill(words)

        tokens: list[str] = []
        capital_due = self.habits["capitals"] and piece.opens
        for word, typed in (entry for step in words for entry in step):
            if capital_due and is_word(word):
                word = word if typed or word != word.lower() else word[0].title() + word[1:]
                capital_due = False
            if typed and tokens and self.tokenizer[TARGET] == "chars" and is_word(tokens[-1]):
                tokens += [] if self.is_unspaced(tokens[-1]) or self.is_unspaced(word) else ["▁"]
            tokens.append(word)
        if tokens and not piece.closes:
            wide = self.unspaced[TARGET] and "，" in self.ids[TARGET]
            tokens = tokens[: len(tokens) - (tokens[-1] in STOPS)] + ["，" if wide else ","]
        return JOIN[self.tokenizer[TARGET]](tokens)

    def append(self, line: str, text: str) -> str:
        return (
            line + " " * bool(line and text and (is_word(line[-1]) or not is_wide(line[-1]))) + text
        )


def checked(pieces: list[Piece]) -> list[Piece]:
    if any(len(piece.tokens) > MOST_TOKENS for piece in pieces):
        raise Refusal(f"a sentence has more than {MOST_TOKENS} tokens: split it")
    return [piece for piece in pieces if piece.tokens]


def as_typed(piece: Piece, position: int) -> str:
    token = (piece.typed or piece.tokens)[position]
    if piece.typed is None and any(c.isalpha() for c in token):
        raise Refusal(f"{token} is to be written as it was typed, which --tokens does not show")
    return token


@dataclass
class Draft:
    text: Text
    source: Piece
    ids: list[int]
    attention: list[list[float]] | None
    used: set[int] = field(default_factory=set)

    def weight(self, step: int, position: int) -> float:
        if self.attention:
            return self.attention[step][position]
        return 1 / (1 + abs(step * len(self.source.tokens) - position * len(self.ids)))

    def most_attentive_step(self, position: int) -> int:
        return max(range(len(self.ids)), key=lambda step: self.weight(step, position), default=0)

    def gaps(self) -> list[int]:
        return [step for step, id in enumerate(self.ids) if self.text.is_gap(TARGET, id)]

    def pair_gaps(self) -> dict[int, int]:
        def score(pair: tuple[int, int]) -> float:
            kind = NUMBER if is_number(self.source.tokens[pair[1]]) else WORD
            return self.weight(*pair) + (self.ids[pair[0]] == self.text.ids[TARGET].get(kind, UNK))

        paired: dict[int, int] = {}
        pairs = [(step, at) for at in self.text.carried(self.source) for step in self.gaps()]
        for step, position in sorted(pairs, key=score, reverse=True):
            if step not in paired and position not in paired.values():
                paired[step] = position
        return paired

    def accounts_for(self, word: str, position: int) -> bool:
        return (
            self.source.tokens[position] in self.text.habits.get("cues", {}).get(word, "").split()
        )

    def is_left_over(self, position: int) -> bool:
        words = self.text.words[TARGET] + self.source.tokens
        cued = any(self.accounts_for(words[id], position) for id in self.ids if id < len(words))
        return not cued and "cues" in self.text.habits and self.source.ids[position] >= 30

    def joins_word(self, position: int, step: int, follows: bool) -> bool:
        tokens = self.source.tokens
        if position not in range(len(tokens)) or position in self.used:
            return False
        owner = self.most_attentive_step(position)
        owned = abs(owner - step) <= 1 and owner in self.gaps()
        carried = position in self.text.carried(self.source)
        left_over = follows and self.is_left_over(position)
        return self.text.is_unspaced(tokens[position]) and (carried or owned or left_over)

    def rare_word(self, position: int) -> tuple[str, range] | None:
        text, tokens = self.text, self.source.tokens
        for count in [] if text.is_literal(tokens[position]) else [4, 3, 2, 1]:
            for first in range(
                max(position + 1 - count, 0), min(position, len(tokens) - count) + 1
            ):
                phrase = text.habits.get("word_table", {}).get(" ".join(tokens[first:][:count]))
                if not phrase or phrase.lower() == tokens[position]:
                    continue
                if position in text.carried(self.source) or phrase not in text.ids[TARGET]:
                    return JOIN[text.tokenizer[TARGET]](phrase.split()), range(first, first + count)
        return None

    def carry(self, position: int, step: int) -> tuple[str, bool]:
        first = last = position
        unspaced = self.text.is_unspaced(self.source.tokens[position])
        while unspaced and self.joins_word(first - 1, step, False):
            first -= 1
        while unspaced and self.joins_word(last + 1, step, True):
            last += 1
        rare = self.rare_word(position)
        word = range(first, last + 1)
        self.used.update(rare[1] if rare and len(rare[1]) > 1 else word)
        if rare and (
            len(rare[1]) > 1 or all(at == position or self.accounts_for(rare[0], at) for at in word)
        ):
            return rare[0], False
        typed = [as_typed(self.source, at) for at in word]
        return JOIN[self.text.tokenizer[SOURCE]](typed), True

    def fill(self, words: list[list[tuple[str, bool]]]) -> None:
        paired = self.pair_gaps()
        source_words = [at for at, token in enumerate(self.source.tokens) if is_word(token)]
        for step in sorted(self.gaps(), key=lambda step: step not in paired):
            weights = {at: self.weight(step, at) for at in source_words}
            position = paired.get(step, max(weights, key=weights.__getitem__, default=-1))
            words[step] = [] if position in {-1, *self.used} else [self.carry(position, step)]
        missed: list[list[tuple[str, bool]]] = [[] for _ in words]
        for position in self.text.carried(self.source):
            if position not in self.used:
                step = self.most_attentive_step(position)
                missed[step].append(self.carry(position, step))
        words[:] = [before + own for before, own in zip(missed, words, strict=True)]
