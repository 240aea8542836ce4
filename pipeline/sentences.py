"""Splits a Dutch paragraph into sentences, in time linear in its length."""

import re

from pipeline.lexicon import NAME_PARTICLES, STOP_WORDS, word_set

NEVER_LAST = word_set(
    """mr dr drs ir ing prof ds dhr mevr mw mej mgr mrs ms pr st sint bc lic kapt lt kol gen sgt burg weth fa
    gebr bijv bv vb vgl zgn zg resp incl excl evt ca ong vs afd adj plm dwz ipv ivm oa mbt tov nl red vnl
    gem alg int kon chr prot ned th ph joh jac corn wed zr br feat ft mt"""
)
ALSO_WORDS = word_set("Gen Kon Sint gen kon prof red")
BEFORE_NUMBER = word_set(
    "fl hfl art artt blz nr nrs no pag p par hfst hst fig tab tel jrg vol max min afb bijl afl "
    "jan feb febr mrt apr jun jul aug sep sept okt nov dec ma di wo do vr za zo"
)
# These may end a sentence, but as often stand before a name.
SOMETIMES_LAST = word_set("a.s jl j.l jr sr inc ltd corp co bros c.s")
OFTEN_LAST = word_set(
    "e.d e.a e.v e.v.a v.chr n.chr a.u.b s.v.p z.s.m n.v.t p.p p.m a.m o.i.d m.i k.k v.v n.a.w"
)
BEFORE_LETTER = word_set("vitamine groep poule plan hepatitis serie categorie klasse type label rijbewijs op")
COMMON_OPENERS = STOP_WORDS | word_set(
    """justitie politie agenten gisteren vandaag morgen vorig vorige afgelopen volgend volgende maandag
    dinsdag woensdag donderdag vrijdag zaterdag zondag twee drie vier vijf zes zeven acht negen tien samen
    getuigen omwonenden buren bewoners onderzoek verdachte slachtoffers nabestaanden advocaat rechters"""
)

_CLOSERS = "\"'”’»)\\]"
_OPENERS = "\"'“”„‘’«‚,(\\["
_CANDIDATE = re.compile(rf"[.!?…][.!?…]*(?:(?!['’][st][ -])[{_CLOSERS}]){{0,3}}(?: [”»](?= |$))?")
# Most sentences end in a word that is longer than any abbreviation without inner periods.
_PLAIN_STOP = re.compile(r"(?<=[a-z]{5})\. [A-Z]")
_NEXT_WORDS = re.compile(rf" ?(?:[-–—•] )?[{_OPENERS}]{{0,3}} ?([€$#@]? ?\w{{1,40}})(\.?)(?: (\w))?")
_LOWER_CASE_START = re.compile(rf" ?[{_OPENERS}]{{0,2}}['’‘][stnk][ -]| [a-z]{{1,5}}[A-Z]")
_DOTTED = re.compile(r"(?:[^\W\d]{1,3}\.)+[^\W\d]{1,3}")
_ADDRESS = re.compile(r"www\.|://|@")
_LOOK_BACK = 60


def split_sentences(paragraph: str) -> list[str]:
    """The sentences of a paragraph whose white space is already collapsed."""
    sentences = []
    start = 0
    for mark in _CANDIDATE.finditer(paragraph):
        end = mark.end()
        if end < len(paragraph) and _ends_sentence(paragraph, start, mark):
            if paragraph[end] != " " and _opens_quote(paragraph, start, end):
                end -= 1
            sentences.append(paragraph[start:end].strip())
            start = end
    if rest := paragraph[start:].strip():
        sentences.append(rest)
    return sentences


def _opens_quote(paragraph: str, start: int, end: int) -> bool:
    """In `zei hij."Dat`, the mark belongs to the next sentence, unless a quote was open."""
    if paragraph[end - 1] != '"':
        return False
    previous = paragraph.rfind('"', max(0, end - 2000), end - 1)
    return previous < 0 or (previous != start and previous > 0 and paragraph[previous - 1] not in " :(")


def _ends_sentence(paragraph: str, start: int, mark: re.Match[str]) -> bool:
    stop, end = mark.span()
    if _PLAIN_STOP.match(paragraph, stop):
        return True
    if paragraph.startswith(("©", " ©"), end):
        return True
    following = _NEXT_WORDS.match(paragraph, end)
    if following is None or (paragraph[end] == "," and paragraph[end + 1] != ","):
        return False
    next_word = following[1]
    if next_word[0].islower() and not _LOWER_CASE_START.match(paragraph, end):
        return False
    before = paragraph[max(start, stop - _LOOK_BACK) : stop].split()
    if not before or before[-1][-1] in "([":
        return False
    word = before[-1].lstrip("\"'“„‘’(,")
    if paragraph[end] != " " and not _lacks_space(word, mark[0], next_word):
        return False
    if mark[0] != ".":
        return True
    if len(before) == 1 and len(word) <= 2 and word.isdigit():
        return False
    return _period_ends(word, before[-2] if len(before) > 1 else "", following)


def _lacks_space(word: str, mark: str, next_word: str) -> bool:
    """Tells `vrijgegeven.Het` from `3.500`, `J.P.` and `www.Example.nl`."""
    if _ADDRESS.search(word) or word == "www" or next_word in ("Com", "Net", "NL", "COM", "Chr"):
        return False
    if mark == "." and word[:1].isupper() and next_word in ("US", "EU", "BE", "TV", "AI"):
        return False
    if next_word[0].isdigit():
        return word[-3:].isalpha() and word[-3:].islower() and len(word) > 3
    return (len(word) > 1 or word.isdigit() or mark != ".") and (len(next_word) > 1 or next_word in "Ust")


def _period_ends(word: str, previous: str, following: re.Match[str]) -> bool:
    lower = word.lower()
    if word in ALSO_WORDS:
        return word != "prof" or _is_common_opener(following)
    if lower in NEVER_LAST and (not word.isupper() or following[1].isupper()):
        return False
    if lower in BEFORE_NUMBER and following[1][0].isdigit():
        return False
    if lower in SOMETIMES_LAST:
        return _is_common_opener(following)
    if lower in OFTEN_LAST:
        return True
    if _DOTTED.fullmatch(word) and not lower.endswith((".nl", ".be", ".com", ".eu", ".org")):
        return not word.islower() and _is_common_opener(following)
    if (len(word) == 1 and word.isupper()) or (word == "IJ" and previous.lower() != "het"):
        return _letter_ends(previous, following)
    return True


def _letter_ends(previous: str, following: re.Match[str]) -> bool:
    """A lone capital is an initial (`A. Brouwer`) or a shortened surname (`Jan de V.`)."""
    if previous.lower() in BEFORE_LETTER or previous in ("de", "der", "den", "el", "ten", "ter"):
        return not following[2]
    return _is_common_opener(following)


def _is_common_opener(following: re.Match[str]) -> bool:
    word = following[1].lower()
    if word in NAME_PARTICLES and word != "het" and (following[3] or "").isupper():
        return False
    return word in COMMON_OPENERS and not (len(word) == 1 and following[2])
