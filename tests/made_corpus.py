"""A model-written corpus with free pairs and one expression of each shape."""

import random

from treebank import THE, A, active, everyday

SUBJECT = "They//PRON/2/nsubj/Person=3"
PEOPLE = ("judge", "nurse", "pilot", "clerk", "guard", "poet", "baker", "tenant")
SOUNDS = {"groan": 6, "moan": 6, "sigh": 6}


def shapes(person):
    noun = f"{person}s/{person}/NOUN"
    return [
        f"{SUBJECT} paid/pay/VERB/0/root lip//NOUN/4/compound service//NOUN/2/obj/Number=Sing "
        f"to//ADP/6/case {noun}/2/obl/Number=Plur",
        f"{SUBJECT} kept/keep/VERB/0/root their//PRON/4/nmod:poss/Person=3|Poss=Yes "
        f"fingers/finger/NOUN/2/obj/Number=Plur crossed/cross/VERB/2/xcomp and//CCONJ/7/cc "
        f"waited/wait/VERB/2/conj {noun}/7/obj",
        f"{SUBJECT} took/take/VERB/0/root {noun}/2/obj into//ADP/5/case account//NOUN/2/obl",
        f"{SUBJECT} gave/give/VERB/0/root up//ADP/2/compound:prt {noun}/2/obj",
        f"{noun}/2/nsubj prided/pride/VERB/0/root themselves//PRON/2/obj/Reflex=Yes "
        f"on//ADP/5/case {person}ing//NOUN/2/obl",
        f"{noun}/2/nsubj saw/see/VERB/0/root {A.format(5)} red//ADJ/5/amod herring//NOUN/2/obj",
        f"{noun}/2/nsubj spilled/spill/VERB/0/root {THE.format(4)} "
        "beans/bean/NOUN/2/obj/Number=Plur",
    ]


def sentences():
    made = everyday() * 2 + [each for person in PEOPLE for each in shapes(person)]
    for noun, count in SOUNDS.items():
        made += [active("give", noun, "a")] * count + [active("hear", noun)]
    made += [active("make", "decision", "a", subject=each) for each in ("We", "You", "I")]
    made += [active("make", "decision", each) for each in ("the", "his", "")] * 2
    made += [active("hear", "rasp")]
    random.Random(0).shuffle(made)
    return made
