"""A made text in which a few idioms stand among many ordinary sentences."""

import random

PEOPLE = ("The farmer", "The doctor", "My sister", "The teacher", "Our neighbour", "The child")
DEEDS = ("opened", "painted", "bought", "carried", "cleaned", "found", "sold", "dropped")
THINGS = ("the door", "a table", "the boxes", "a basket", "the window", "some apples", "a hat")
PLACES = ("in the morning", "after lunch", "on Monday", "at noon", "before dinner", "that night")
PLANTED = {
    "{} spilled the beans {}.": 20,
    "{} is spilling the beans {}.": 6,
    "{} spills the beans {} and breaks the ice.": 4,
    "{} broke the ice {}.": 12,
    "{} spilled the milk and ate the beans {}.": 3,
    "{} spilled the secrets {}.": 10,
}


def write_text(folder, seed=0):
    """Three files of paragraphs, with about 6,000 words in all."""
    pick = random.Random(seed)
    frames = [frame for frame, times in PLANTED.items() for _ in range(times)]
    frames += [f"{{}} {pick.choice(DEEDS)} {pick.choice(THINGS)} {{}}." for _ in range(665)]
    pick.shuffle(frames)
    sentences = [frame.format(pick.choice(PEOPLE), pick.choice(PLACES)) for frame in frames]
    paragraphs = [" ".join(sentences[at : at + 3]) for at in range(0, len(sentences), 3)]
    folder.mkdir()
    for number, name in enumerate(("north", "south", "west")):
        (folder / f"{name}.txt").write_text("\n\n".join(paragraphs[number::3]) + "\n")
    (folder / "documents.tsv").write_text("file\tgenre\nnorth\tnews\nsouth\tnews\nwest\tnovel\n")
    return folder
