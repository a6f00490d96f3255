"""The table of lines finds just what a dict of keys would, and lines are taken apart as their patterns say."""

import random
import re

from rewrite_engine.text.memos.literals import split_literals
from rewrite_engine.text.memos.matching import Table
from rewrite_engine.text.memos.words import FILE_LOCATION, VALUE, Row, Words

BITS = ["%a", "%12", "%a.long-name$_9", "%", "^bb1", "^", " loc(#l)", " loc(#", ' loc("f":1:2)', ' loc("n")', "é"]
BITS += ["a", "b", " ", ", ", " : tensor<4xf32>", " : tensor<4xf64>", "<1.5>", "@f", '= "s"', "= -1", "t 2", "+"]


def lines(rng, count):
    return ["x" + "".join(rng.choices(BITS, k=rng.randrange(5))) + "\n" for _ in range(count)]


def test_a_table_is_a_dict_of_keys():
    rng = random.Random(0)
    table, known, found = Table(), {}, 0
    for number, line in enumerate(lines(rng, 3000)):
        words, row = Words(line + rng.choice(["", "% more text\n"])), Row()
        key = words.key(0)
        assert table.match(words, 0, row) == known.get(key), line
        if key in known:
            found += 1
            assert row.end == len(line)
            assert [(x.text, x.number) for x in row.words] == [(x.text, x.number) for x in words.row.words]
        elif rng.random() < 0.5:
            table.entry(key).meaning = known[key] = number
    assert found > 500


def test_words_and_literals():
    word = re.compile(rf"[%^]{VALUE[1:]}|(?<= loc\()(?:#{VALUE[1:]}|{FILE_LOCATION})")
    literal = re.compile(r'(?:@|(?<== )"|(?<=[=t]) (?=[-0-9])|<(?=[-0-9][0-9.e+-]*>))([0-9A-Za-z_$.+-]+)')
    for line in lines(random.Random(1), 1000):
        words = Words(line)
        key = words.key(0)
        assert [(x.text, x.number) for x in words.row.words] == [(x[0], x.start()) for x in word.finditer(line)]
        assert split_literals(key)[1] == literal.findall(key), line
