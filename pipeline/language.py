"""Tells Dutch from other languages."""

import pycld2

SAMPLE_CHARACTERS = 320
LEAST_DUTCH_PERCENT = 25


def is_dutch(text: str) -> bool:
    """Text too short to tell gets the benefit of the doubt; the gate still judges it."""
    sample = text[:SAMPLE_CHARACTERS]
    if not sample.isprintable():
        sample = "".join(filter(str.isprintable, sample))
    # Without the hint, a sentence full of names now and then passes for Afrikaans.
    _, _, languages = pycld2.detect(sample, isPlainText=True, hintLanguage="nl")
    if languages[0][1] in ("nl", "un"):
        return True
    # Foreign names and titles can outweigh the Dutch around them.
    return any(code == "nl" and percent >= LEAST_DUTCH_PERCENT for _, code, percent, _ in languages)
