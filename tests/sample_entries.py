"""Model-written entries of every shape, with their trees spelt out, for search and RDF."""

from dataclasses import replace

from phraseo.model.entry import Component, Constraint, Entry, Example, Link, Sense


def entry(form, tree, category=None, language="en", **details):
    """`tree` is words such as `bean/NOUN/obj/0`, with a slot's filler as a fifth field."""
    parts = []
    for written, word in zip(form.split(), tree.split(), strict=True):
        lemma, upos, relation, head, slot = [*word.split("/"), None, None][:5]
        lemma, *others = lemma.split("|")
        part = Component(written, lemma, upos, int(head) if head else None, relation, slot=slot)
        parts.append(replace(part, alternatives=tuple(others), optional=written[0] == "("))
    name = "-".join(part.lemma for part in parts).encode("ascii", "ignore").decode()
    return Entry(form, language, tuple(parts), category, id=name.replace("'", ""), **details)


def verb_object(form, noun, category, **details):
    verb, article, _ = form.split()
    tree = f"{verb}/VERB/root {article}/DET/det/2 {noun}/NOUN/obj/0"
    return entry(form, tree, category, **details)


ENTRIES = [
    verb_object(
        "spill the beans",
        "bean",
        "VID",
        status="approved",
        note="Often of secrets.",
        senses=(
            Sense(
                "To reveal a secret.",
                labels=("informal", "US English"),
                examples=(Example("Go on, spill the beans!", "a letter"), Example("She did.")),
                citation="Notebook 2",
                licence="https://creativecommons.org/licenses/by/4.0/",
            ),
        ),
        constraints=(Constraint("number", "plural", "required", 2, "never one bean"),),
    ),
    verb_object(
        "kick the bucket",
        "bucket",
        "VID",
        senses=(Sense("Stop living.", synsets=("t-1-die", "i23504"), licence="CC0"),),
        constraints=(Constraint("voice", "passive", "forbidden"),),
        links=(Link("antonym", "take-a-walk", note="in jest"),),
    ),
    verb_object("bite the dust", "dust", "VID", senses=(Sense("(slang) To die; to fail."),)),
    verb_object("take a walk", "walk", "LVC.full", examples=(Example("We took a walk."),)),
    verb_object(
        "take a stroll",
        "stroll",
        "LVC.full",
        senses=(Sense("To walk for pleasure.", synsets=("t-1-stroll",)),),
        links=(Link("variant", "take-a-walk", "usual"), Link("synonym", "give-a-vanity")),
    ),
    verb_object("give a vanity", "vanity", None, status="rejected"),
    entry(
        "not give a damn",
        "not/PART/advmod/1 give/VERB/root a/DET/det/3 damn/NOUN/obj/1",
        "VID",
        constraints=(Constraint("polarity", "negative", "required"),),
    ),
    entry(
        "give up",
        "give/VERB/root up/ADP/compound:prt/0",
        "VPC.full",
        senses=(
            Sense("To surrender.", frame="sb gives up"),
            Sense(
                "To devote.",
                category="IAV",
                constraints=(Constraint("particle", "split", "usual"),),
            ),
        ),
    ),
    entry("pull someone's leg", "pull/VERB/root someone/PRON/nmod:poss/2/person leg/NOUN/obj/0"),
    entry("keep/lose one's cool", "keep|lose/VERB/root one/PRON/nmod:poss/2/self cool/NOUN/obj/0"),
    entry(
        "hit the (right) note",
        "hit/VERB/root the/DET/det/3 right/ADJ/amod/3 note/NOUN/obj/0",
        "VID",
    ),
    entry("red tape", "red/ADJ/amod/1 tape/NOUN/root", "adjective-noun", status="candidate"),
    entry("by and large", "by/X/dep and/X/dep large/X/dep", flat_reason="not a predicate"),
    entry(
        "prendere un caffè",
        "prendere/VERB/root uno/DET/det/2 caffè/NOUN/obj/0",
        "collocation",
        "it",
        links=(Link("translation", "take-a-walk"),),
    ),
]

WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource><Lexicon id="t" label="Test" language="en" email="" license="CC0" version="1">
{}
<Synset id="t-die" ili="i1" partOfSpeech="v"/>
<Synset id="t-move" ili="i2" partOfSpeech="v"/>
<Synset id="t-stroll" ili="i3" partOfSpeech="v">
  <SynsetRelation relType="hypernym" target="t-move"/></Synset>
<Synset id="t-part" ili="i4" partOfSpeech="n"/>
<Synset id="t-limb" ili="i5" partOfSpeech="n">
  <SynsetRelation relType="hypernym" target="t-part"/></Synset>
<Synset id="t-leg" ili="i6" partOfSpeech="n">
  <SynsetRelation relType="hypernym" target="t-limb"/></Synset>
</Lexicon></LexicalResource>
""".format(
    "\n".join(
        f'<LexicalEntry id="e{n}"><Lemma writtenForm="{word}" partOfSpeech="{pos}"/>'
        f'<Sense id="s{n}" synset="t-{synset}"/></LexicalEntry>'
        for n, (word, pos, synset) in enumerate(
            [
                ("die", "v", "die"),
                ("perish", "v", "die"),
                ("move", "v", "move"),
                ("amble", "v", "stroll"),
                ("body part", "n", "part"),
                ("limb", "n", "limb"),
                ("leg", "n", "leg"),
            ]
        )
    )
)

USES = {"take a walk": (40, 0), "spill the beans": (4, 2)}
"""Active and passive uses in the corpus."""


def corpus_text():
    active = (
        "They they PRON _ 2 nsubj;{verb} {verb} VERB _ 0 root;{article} {article} DET _ 4 det;"
        "{noun} {lemma} NOUN Number={number} 2 obj"
    )
    passive = (
        "{article} {article} DET _ 2 det;{noun} {lemma} NOUN Number={number} 4 nsubj:pass;"
        "were be AUX _ 4 aux:pass;{verb}ed {verb} VERB Voice=Pass 0 root"
    )
    lines = []
    for form, counts in USES.items():
        verb, article, noun = form.split()
        words = {"verb": verb, "article": article, "noun": noun, "lemma": noun.removesuffix("s")}
        for pattern, count in zip((active, passive), counts, strict=True):
            sentence = pattern.format(number="Plur" if noun[-1] == "s" else "Sing", **words)
            for _ in range(count):
                for number, word in enumerate(sentence.split(";"), 1):
                    written, lemma, upos, *rest = word.split()
                    lines.append("\t".join([str(number), written, lemma, upos, "_", *rest, "_\t_"]))
                lines.append("")
    return "\n".join(lines) + "\n"


def fill(lexicon, folder=None):
    """Store the entries; with a folder for their files, a wordnet and a corpus too."""
    for each in ENTRIES:
        lexicon.save(replace(each, links=()))
    for each in ENTRIES:
        if each.links:
            lexicon.save(replace(lexicon.entry(each.id), links=each.links))
    if folder:
        (folder / "test.xml").write_text(WORDNET, "utf-8")
        lexicon.import_wordnet(folder / "test.xml")
        (folder / "talk.conllu").write_text(corpus_text(), "utf-8")
        lexicon.import_corpus(folder / "talk.conllu", licence="CC0")
    return lexicon
