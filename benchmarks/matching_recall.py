"""How many of MAGPIE's sentences `find` reaches.

python benchmarks/matching_recall.py ../shared/data
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from phraseo import Lexicon
from phraseo.files import read_lines
from phraseo.lexicon.resources.view import Resources
from phraseo.model.entry import CATEGORIES, PHRASAL, Sense
from phraseo.model.lines import Selection

VERBAL = CATEGORIES.keys() - {*PHRASAL, "adjective-noun"}
WAYS = (
    ("default", None, ()),
    ("with a sense", None, (Sense("An idiom."),)),
    ("window", "window", ()),
)


def sentences_by_idiom(file: Path) -> dict[str, set[str]]:
    sentences: dict[str, set[str]] = defaultdict(set)
    for line in read_lines(file):
        name, _, value = line.strip().partition(" = ")
        if name == "# sent_id":
            sentence = value
        elif name == "# idiom":
            sentences[value].add(sentence)
    return sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    usages = parser.parse_args().data / "usages"
    wanted = sentences_by_idiom(usages / "magpie.conllu.zst")
    train = {line.split("\t")[0] for line in read_lines(usages / "magpie-train.tsv.gz")}
    with tempfile.TemporaryDirectory() as folder, Lexicon.create(folder, "en") as lexicon:
        lexicon.import_corpus(usages / "magpie.conllu.zst")
        entries = lexicon._parts[Resources].of().forms.analyse_all(wanted)
        for kind in ("verbal", "other"):
            chosen = [e for e in entries if (e.category in VERBAL) == (kind == "verbal")]
            print(f"{len(chosen)} {kind} idioms")
            for name, level, senses in WAYS:
                reached: dict[bool, list[bool]] = {True: [], False: []}
                for entry in chosen:
                    lines = lexicon.find(replace(entry, senses=senses), Selection(level))
                    found = {line.sentence_id for line in lines}
                    for sentence in wanted[entry.form]:
                        reached[sentence in train].append(sentence in found)
                splits = {"all": reached[True] + reached[False], "held out": reached[False]}
                for split, each in splits.items():
                    share = sum(each) / len(each)
                    print(f"{name:14}{split:9}{share:.1%} of {len(each):,}")


if __name__ == "__main__":
    main()
