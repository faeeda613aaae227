"""Small model-written treebanks, from a compact notation.

A word is `form/lemma/UPOS/head/relation[/features]`; an empty lemma is the form in lower case.
"""

THE = "the//DET/{}/det/Definite=Def|PronType=Art"
A = "a//DET/{}/det/Definite=Ind|PronType=Art"
PARTICIPLE = "Tense=Past|VerbForm=Part"


def conllu(sentences, prefix="s"):
    blocks = []
    for number, sentence in enumerate(sentences, 1):
        lines = [f"# sent_id = {prefix}{number}"]
        for index, word in enumerate(sentence.split(), 1):
            form, lemma, upos, head, relation, features = [*word.split("/"), "_"][:6]
            cells = (index, form, lemma or form.lower(), upos, "_", features, head, relation)
            lines.append("\t".join(map(str, (*cells, "_", "_"))))
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def write(folder, sentences, name="corpus", prefix="s"):
    path = folder / f"{name}.conllu"
    path.write_text(conllu(sentences, prefix), encoding="utf-8")
    return path


def active(verb, noun, determiner="the", plural=False, subject="They"):
    """*They spill the beans*."""
    between = {"the": [THE], "a": [A], "": [], "his": ["his//PRON/{}/nmod:poss/Poss=Yes"]}
    words = [f"{subject}//PRON/2/nsubj", f"{verb}//VERB/0/root/VerbForm=Fin"]
    words += [word.format(4) for word in between[determiner]]
    number = "Plur" if plural else "Sing"
    return " ".join([*words, f"{noun}{'s' * plural}/{noun}/NOUN/2/obj/Number={number}"])


def passive(verb, noun):
    return (
        f"{THE.format(2)} {noun}//NOUN/4/nsubj:pass/Number=Sing was/be/AUX/4/aux:pass "
        f"{verb}ed/{verb}/VERB/0/root/{PARTICIPLE}"
    )


def everyday():
    """Free pairs in many patterns, and *spill the beans* in one."""
    sentences = [active("spill", "bean", plural=True)] * 12
    for verb in ("cook", "buy", "drop", "spill", "wash"):
        for noun in ("pea", "bean", "onion", "carrot"):
            if (verb, noun) != ("spill", "bean"):
                forms = [active(verb, noun, each) for each in ("the", "a", "", "his")]
                forms += [active(verb, noun, "", plural=True), passive(verb, noun)]
                sentences += forms[:1] if verb == "spill" else forms
    return sentences
