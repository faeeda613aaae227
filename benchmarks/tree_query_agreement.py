"""Check that tree queries give the same matches as treesearch on the UD treebanks.

    python benchmarks/tree_query_agreement.py ../shared/data/ud --peer /path/to/python3.12

Every query runs on every file. A match is its sentence's id and the word number of each node.
Treesearch reads no enhanced dependencies, so it is given a copy with only the basic trees;
in it, as in a lexicon, the form stands in for a missing lemma.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from phraseo import Lexicon
from phraseo.files import read_lines
from phraseo.model.lines import Selection

PEER = """
import json, sys, treesearch
file, queries = json.load(sys.stdin)
json.dump([
    [[tree.metadata["sent_id"], {name: at + 1 for name, at in match.items()}]
     for tree, match in treesearch.search(file, treesearch.compile_query(query))]
    for query in queries
], sys.stdout)
"""
# Each line holds a request, and after => the same in treesearch's language where it differs by
# more than `translated` mends.
QUERIES = r"""
pattern { V [lemma="take"]; N [lemma="place"]; V -[obj]-> N }
pattern { V [lemma="fare"]; N [upos="NOUN"]; V -[obj]-> N }
pattern { V [upos="VERB"]; P []; V -[compound:prt]-> P }
pattern { V [lemma="halten"]; P []; V -[compound:prt]-> P }
pattern { N [lemma="Zeit"] }
pattern { W [form="The"] }
pattern { W [form="è"] }
pattern { W [xpos="VBG"]; A [lemma="be"]; W -[aux]-> A; A < W }
pattern { V [upos="VERB"]; N [upos="NOUN"]; V -[obj]-> N; N << V }
pattern { V [upos="VERB"]; S []; O []; V -[nsubj]-> S; V -[obj]-> O; O << S }
pattern { V []; I []; O []; V -[iobj]-> I; V -[obj]-> O }
pattern { V []; S []; A []; V -[nsubj:pass]-> S; V -[aux:pass]-> A }
pattern { N [upos="NOUN"]; A []; B []; N -[amod]-> A; N -[amod]-> B }
pattern { N [upos="NOUN"]; A []; B []; N -[amod]-> A; N -[amod]-> B; A << N; N << B }
pattern { A [upos="ADJ"]; B [upos="ADJ"]; A < B }
pattern { A [upos="ADV"]; B [upos="ADV"]; C [upos="ADJ"]; A < B; B < C }
pattern { A [lemma="either"]; B [lemma="or"]; A << B }
pattern { A [lemma="cat"]; B [lemma="dog"] }
pattern { H [upos="INTJ"]; D []; H -> D }
pattern { H []; D [upos="SYM"]; H -> D }
pattern { A []; B []; C []; A -[xcomp]-> B; B -[xcomp]-> C }
pattern { A []; B []; C []; D []; A -[nmod]-> B; B -[nmod]-> C; C -[nmod]-> D }
pattern { V [lemma="give"]; N []; P [lemma="to"]; V -[obl]-> N; N -[case]-> P }
pattern { N []; V []; R []; N -[acl:relcl]-> V; V -[obj]-> R; R << V }
pattern { P [upos="ADJ"]; C []; S [upos="PRON"]; P -[cop]-> C; P -[nsubj]-> S; C < S }
pattern { A [upos="VERB"]; B [upos="VERB"]; C []; A -[conj]-> B; B -[cc]-> C; A < C; C < B }
pattern { V [lemma="take"|"make"]; V -[obj]-> N } => MATCH { V [lemma="take" | lemma="make"]; N []; V -[obj]-> N; }
pattern { V [lemma="mettere"]; V -[obj|obl]-> N } => MATCH { V [lemma="mettere"]; N []; V -/obj|obl/-> N; }
pattern { V [lemma="go"]; V -[^punct|nsubj]-> N } => MATCH { V [lemma="go"]; N [deprel!="punct" & deprel!="nsubj"]; V -> N; }
pattern { V [lemma="say"]; V -[re".subj.*"]-> S } => MATCH { V [lemma="say"]; S []; V -/.subj.*/-> S; }
pattern { V [lemma="make"]; V -[1=nsubj]-> S } => MATCH { V [lemma="make"]; S []; V -/nsubj(:.*)?/-> S; }
pattern { W [form=re"un.*able"] } => MATCH { W [form=/un.*able/]; }
pattern { W [form=/perch[eé]/i] } => MATCH { W [form=/(?i)perch[eé]/]; }
pattern { N [lemma=/.*(ung|heit)/]; D [upos="DET"]; N -[det]-> D }
pattern { W [upos="NUM", form=/[0-9]{4}/]; P []; W -[case]-> P }
pattern { W [lemma="that", upos<>SCONJ] } => MATCH { W [lemma="that" & upos!="SCONJ"]; }
pattern { V [Mood=Sub, Tense=Imp] } => MATCH { V [feats.Mood="Sub" & feats.Tense="Imp"]; }
pattern { N [Case=Gen, Number=Plur]; H -[nmod]-> N } => MATCH { N [feats.Case="Gen" & feats.Number="Plur"]; H []; H -[nmod]-> N; }
pattern { W [upos=PRON, Reflex] } => MATCH { W [upos="PRON" & feats.Reflex=/.+/]; }
pattern { W [upos=NOUN, !Number] } => MATCH { W [upos="NOUN" & feats.Number!=/.+/]; }
pattern { W [upos=AUX, Mood<>Ind] } => MATCH { W [upos="AUX" & feats.Mood=/.+/ & feats.Mood!="Ind"]; }
pattern { W [upos=INTJ] | [upos=X, Foreign=Yes] } => MATCH { W [upos="INTJ" | (upos="X" & feats.Foreign="Yes")]; }
pattern { V [lemma="eat"] } without { O []; V -[obj]-> O }
pattern { V [lemma="have"]; N [upos="NOUN"]; V -[obj]-> N } without { D []; N -[det]-> D }
pattern { V [lemma="get"] } without { O []; V -[obj]-> O } without { C []; V -[xcomp]-> C }
pattern { V [lemma="dare"] } without { O []; D []; V -[obj]-> O; O -[det]-> D }
pattern { V [lemma="come"]; A []; V -[obl]-> A } without { B []; V -[obl]-> B }
pattern { N [upos=PRON]; * -[root]-> N } => MATCH { N [upos="PRON" & deprel="root"]; }
pattern { V [lemma="know"] } without { V -[ccomp]-> * } => MATCH { V [lemma="know"]; V !-[ccomp]-> _; }
pattern { A [lemma="more"]; B [lemma="than"]; A << B; delta(A,B) <= 3 } => MATCH { A [lemma="more"]; B [lemma="than"]; A <3< B; }
""".strip().splitlines()  # noqa: E501


def translated(line: str) -> str:
    request, _, given = line.partition(" => ")
    request = request.replace("pattern", "MATCH").replace("without", "EXCEPT")
    return given or re.sub(r'(?<="), ', " & ", request).replace(" }", "; }")


def basic_trees(file: Path, copy: Path) -> Path:
    with copy.open("w", encoding="utf-8") as stream:
        for line in read_lines(file):
            cells = line.split("\t")
            if line.startswith(("#", "\n")):
                stream.write(line)
            elif cells[0].isdigit():
                cells[2] = cells[1] if cells[2] == "_" else cells[2]
                stream.write("\t".join([*cells[:8], "_", "_\n"]))
    return copy


def counted(matches: list[tuple[str, dict[str, int]]]) -> Counter[object]:
    return Counter((sentence, *sorted(nodes.items())) for sentence, nodes in matches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="CoNLL-U files named like en-ewt.conllu.gz")
    parser.add_argument("--peer", default=sys.executable, help="a Python that has treesearch-ud")
    options = parser.parse_args()
    totals: Counter[str] = Counter()
    differences: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, Lexicon.create(Path(folder, "ud"), "en") as ours:
        files = sorted(options.folder.glob("*.conllu*"))
        names = [ours.import_corpus(file, language=file.name[:2]).name for file in files]
        for file, name in zip(files, names, strict=True):
            copy = basic_trees(file, Path(folder, "basic.conllu"))
            asked = json.dumps([str(copy), [*map(translated, QUERIES)]]).encode()
            answers = json.loads(subprocess.check_output([options.peer, "-c", PEER], input=asked))
            for line, theirs in zip(QUERIES, answers, strict=True):
                request = line.partition(" => ")[0]
                lines = ours.find_pattern(request, Selection(corpus=[name]), language=name[:2])
                found = counted([(each.sentence_id, dict(each.nodes)) for each in lines])
                totals[request] += len(theirs)
                differences[request] += (
                    (found - counted(theirs)) + (counted(theirs) - found)
                ).total()
    print("matches\tdiffering\tquery")
    for request, total in totals.items():
        print(total, differences[request], request, sep="\t")
    same = sum(not differences[request] for request in totals)
    print(f"{same} of {len(totals)} queries agree, on {totals.total():,} matches.")
    sys.exit(same != len(totals))


if __name__ == "__main__":
    main()
