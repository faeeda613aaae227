"""The words of a text as a search compares them: no case, accents or punctuation."""

import unicodedata

MAX_WORD = 100
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ʼ": " "}
# Marks that writers leave out. The vowel signs of Indic scripts are letters, and stay.
_ACCENTS = (range(0x300, 0x370), range(0x591, 0x5BE), range(0x64B, 0x660))


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character, category = chr(code), unicodedata.category(chr(code))
        if category == "Cf" or any(code in accents for accents in _ACCENTS):
            character = ""
        elif category[0] not in "LMN":
            character = " "
        self[code] = _PLAIN_LETTERS.get(character, character)
        return self[code]


_FOLDING = _Folding()


def search_words(text: str) -> list[str]:
    """
    >>> search_words("Über_Bord, all’ÀNCORA!")
    ['uber', 'bord', 'all', 'ancora']
    """
    words = unicodedata.normalize("NFKD", text).casefold().translate(_FOLDING).split()
    return words if len(text) <= MAX_WORD else [word[:MAX_WORD] for word in words]
