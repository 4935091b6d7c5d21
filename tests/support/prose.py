"""Invented text, in which no two sentences are alike."""

import random

_SYLLABLES = "ba ko mi tu ren sol vid ga pe lun dor fi zet ho nar qui".split()


def sentence(seed, count=14):
    chance = random.Random(str(seed))
    made = ("".join(chance.choices(_SYLLABLES, k=3)) for _ in range(count))
    return " ".join(made).capitalize() + "."


def prose(seed, paragraphs=4):
    """HTML whose paragraphs are the sentences `SEED-0`, `SEED-1` and so on."""
    return "".join(
        f"<p>{sentence(f'{seed}-{n}')}</p>" for n in range(paragraphs)
    )
