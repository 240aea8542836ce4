"""What news pages hold besides the news, as rules on one sentence."""

import re
from dataclasses import dataclass

from pipeline.lexicon import FIRST_PERSON, SECOND_PERSON, word_set

CAPTION = "caption or credit"
BYLINE = "byline or timestamp"
SOCIAL = "social media post"
POINTER = "pointer to other content"
WALL = "cookie, adblock or paywall text"
PROMOTION = "newsletter or promotion"
HEADING = "heading"
LIST_ITEM = "list item"
EDITORIAL = "note from the editors"

ADDRESSES_READER = FIRST_PERSON | SECOND_PERSON
SITE_WORDS = word_set(
    """aanmelden abonnee abonnement account adblocker advertenties afmelden artikel artikelen bezoeker
    browser cookies inhoud inloggen javascript klik menu nieuwsbrief pagina privacy profiel server sessie
    site toegang toestemming verbinding voorkeuren voorwaarden wachtwoord website zoekfunctie 404"""
)
IMPERATIVES = word_set(
    """abonneer accepteer activeer bekijk beluister bestel check deel download ga geef kies kijk klik krijg
    laat lees log luister maak mail meld neem ontdek ontvang open probeer registreer schakel schrijf scroll
    sluit selecteer steun stuur swipe tik typ ververs vergeet vink volg word zet zie blijf mis"""
)


@dataclass(frozen=True, slots=True)
class Rule:
    """`pattern` is only tried on sentences with one of the `cues`, which spares nearly all of them."""

    reason: str
    cues: frozenset[str]
    pattern: re.Pattern[str]


def _rule(reason: str, cues: str, pattern: str) -> Rule:
    return Rule(reason, word_set(cues), re.compile(pattern, re.IGNORECASE))


_READER = (
    r"\b(?:je|jij|jouw|u|uw|we|wij|ons|onze"
    r"|(?:deze|dit) (?:web)?(?:site|pagina|artikel|content|inhoud|video))\b"
)
_MEDIA = (
    r"(?:video|filmpje|beelden|fragment|podcast|foto|reportage|tweets?|kaart|grafiek|slideshow|trailer"
    r"|link|tool|overzicht|interview|uitzending|aflevering|liveblog|blog|samenvatting|graphic|tabel|galerij)"
)
_ORDER = "^(?:en |of )?(?:" + "|".join(sorted(IMPERATIVES)) + r")\b"

RULES = (
    _rule(
        WALL,
        "cookie cookies marketingcookies trackingcookies cookiemelding cookiebeleid cookieinstellingen "
        "cookievoorkeuren adblocker adblock advertentieblokker javascript privacybeleid privacyverklaring "
        "privacyinstellingen trackers",
        rf"{_READER}|{_ORDER}|^cookies zijn|cookie-?instellingen",
    ),
    _rule(
        WALL,
        "abonnee abonnees abonnement proefabonnement premium inloggen ingelogd account plusartikel "
        "betaalmuur onbeperkt opzeggen opzegbaar",
        rf"{_ORDER}|^(?:al|nog geen|reeds) (?:een )?(?:abonnee|account|abonnement)"
        r"|\bdit (?:\w+[- ]?)?(?:artikel|verhaal)"
        r"|(?:alleen|exclusief|uitsluitend) (?:\w+ )?voor (?:onze )?abonnees\W*$"
        r"|\b(?:je|u)\b.{0,60}\b(?:lees|leest|lezen)\b"
        r"|\b(?:lees|leest) (?:je|u)\b|^opzeggen kan|onbeperkt lezen"
        r"|(?:maandelijks|altijd|dagelijks) opzegbaar|verder (?:te )?lezen",
    ),
    _rule(
        WALL,
        "log verder artikelen browser toestemming",
        r"^log\b.{0,20}\bin\b|^(?:wil|wilt) (?:je|u) .{0,30}verder ?lezen|^verder lezen|gratis artikelen"
        r"|\b(?:je|uw|jouw) (?:browser|toestemming)|\bonze artikelen",
    ),
    _rule(
        WALL,
        "artikel verhaal word probeer wachtwoord abonnee lid",
        r"\brest van (?:dit|het) (?:artikel|verhaal) (?:is|lees|leest|lezen)\b|^dit is een [\w-]*[- ]?artikel"
        r"|\bdit artikel\b.{0,60}\b(?:leden|lid|euro|gratis|betal\w+)\b|^word (?:\w+ ){0,3}(?:lid|abonnee)"
        r"|^probeer\b.{0,50}\b(?:gratis|euro)|^wachtwoord vergeten|^(?:bent u|ben je) al (?:abonnee|lid)",
    ),
    _rule(
        PROMOTION,
        "nieuwsbrief nieuwsbrieven app whatsapp pushberichten inbox mailbox",
        rf"{_ORDER}|\bonze (?:[\w-]+ ){{0,2}}(?:nieuwsbrie|app\b|whatsapp)|\bgratis (?:[\w-]+ )?nieuwsbrie"
        r"|\b(?:je|uw|jouw) (?:inbox|mailbox)"
        r"|nieuwsbrief.{0,80}\?$",
    ),
    _rule(
        PROMOTION,
        "hoogte aanmelden missen mail meld schrijf volg deel delen tip tips foutje fout spelfout taalfout "
        "weten abonneer abonneren",
        r"op de hoogte (?:te )?(?:blijven|gehouden).{0,90}\?|^blijf .{0,20}op de hoogte"
        r"|\b(?:je|u) op de hoogte"
        r"|^(?:meld|schrijf|abonneer) (?:je|u)\b|\bhier (?:gratis )?aanmelden"
        r"|^(?:niets|niks) (?:meer )?missen"
        r"|via (?:je|de) mail.{0,20}\?$|^volg (?:ons|@)|^deel (?:dit|deze|op|via)|^delen (?:op|via)"
        r"|^mail (?:ons|dan|naar|de)"
        r"|^(?:(?:spel|taal)?fout(?:je)? gezien|zie[t]? (?:je|u) een (?:spel|taal)?fout)"
        r"|^laat het (?:ons|de redactie) weten"
        r"|^(?:heb|heeft|hebt) (?:je|jij|u) (?:een |nog )?(?:nieuws)?tips?|^tip de redactie",
    ),
    _rule(
        POINTER,
        "lees bekijk kijk luister beluister klik volg zie check download scroll swipe terugluisteren "
        "terugkijken gerelateerd",
        r"^(?:en |of )?(?:lees|bekijk|beluister|klik|download|check|scroll|swipe|terugluisteren"
        r"|terugkijken)\b"
        r"|^gerelateerd|^(?:kijk|luister)\W*$|^(?:kijk|luister|zie|volg)\b(?:[^,]{0,60}\b(?:hier|hieronder"
        r"|ook|live|onze?|terug|mee|"
        rf"{_MEDIA})\b|:)|\b(?:lees|bekijk|beluister|volg) (?:je|dan)\b|\bklik (?:dan )?(?:hier|op)",
    ),
    _rule(
        POINTER,
        "hier leest ziet vindt",
        r"^(?:en )?hier (?:vind|vindt|lees|leest|zie|ziet|kun|kunt|kan) (?:je|u)\b.{0,90}\b(?:overzicht"
        r"|lezen|"
        rf"bekijken|terug\w*|informatie|meer|hoe|wat|alle|{_MEDIA})"
        r"|\b(?:leest|ziet|vindt?|zie|kun|kunt) (?:je|u) hier\b"
        r"|\bhier (?:terug )?te (?:lezen|vinden|beluisteren|bekijken|volgen)\W*$|\bleest u\b",
    ),
    _rule(
        POINTER,
        "hieronder hierboven onderstaande onderstaand bovenstaande bovenstaand embedcode",
        r"\bhier(?:onder|boven)\b(?! (?:vallen|valt|lijden|lijdt|te lijden|verstaan))|staande?\b|embedcode",
    ),
    _rule(
        POINTER,
        "zie onderaan bovenaan verslaggever verslaggeefster overzicht liveblog livestream foto podcast",
        r"\((?:zie (?:\w+ )?(?:onder|boven|foto|video|kader)|(?:op de )?foto\b)"
        r"|(?:onder|boven)aan (?:dit|deze|het artikel)"
        r"|verslaggee?(?:f?ster|ver)\b.{0,90}\b(?:twitter[dt]|tweet|live (?:mee|verslag)|op de voet)"
        r"|^een overzicht\b[^,]*$|\bte (?:volgen|horen|beluisteren)\b.{0,50}(?:liveblog|livestream|podcast)",
    ),
    _rule(
        POINTER,
        "volg ontdek stem vragen live verslaggever verslaggeefster app nl uitzending",
        r"^volg (?:het|de|alle?s?) |^(?:ontdek meer|stem (?:zelf|mee|nu|hier))\b|^live ?[:|–-]"
        r"|^(?:\d+|drie|vier|vijf|zes|zeven|acht|negen|tien) vragen (?:over|aan|op een rij|\(?en antwoorden)"
        r"|^verslaggee?(?:f?ster|ver)\b.{0,60}\bis (?:er)?bij\b|^in de uitzending\b(?! van| zei| vertelde)"
        r"|\bte (?:zien|volgen|horen)\b.{0,120}\b(?:op|via|in) .{0,20}(?:\.nl|\w-app)\b",
    ),
    _rule(
        POINTER,
        "tekst artikel verhaal",
        r"^(?:de |het )?(?:tekst|artikel|verhaal) (?:gaat|loopt) (?:\w+ )?(?:verder|door)",
    ),
    _rule(
        POINTER,
        "video podcast liveblog blog filmpje livestream",
        r"^(?:video|podcast|live)\b ?[:|–-]|^video van|\b(?:in|met) (?:deze|de volgende) (?:video|podcast)"
        r"|\b(?:dit|ons|onze) (?:live)?(?:blog|stream|podcast)|^welkom in"
        r"|\bin de video (?:zie|hoor|leg|vertel)",
    ),
    _rule(
        EDITORIAL,
        "rubriek artikel bericht column review interview disclaimer samenvatting dank",
        r"^in (?:de|deze|onze) (?:\w+ )?rubriek|^(?:dit|deze) (?:artikel|bericht|column|review|interview) "
        r"(?:is|werd|verscheen|stond|kwam|geeft|wordt|bevat)\b.{0,60}(?:eerder|samenwerking|aange[pv]"
        r"|bijgewerkt|mening|"
        r"gesponsord|tot stand|geüpdatet|affiliate)|eerdere versie van dit|^disclaimer|\bwe hier in\b"
        r"|^met dank aan.*foto",
    ),
    _rule(
        EDITORIAL,
        "we",
        r"\b(?:verzamelen|bundelen) we\b|^in onze \w+ \w+ we\b|\bwe\b.{0,60}\bop een rij(?:tje)?\W*$",
    ),
    _rule(
        EDITORIAL,
        "goedemorgen goedemiddag goedenavond goeiemorgen goeienavond fijne advertentie",
        r"^(?:goe[di]e(?:morgen|middag|navond)(?: \w+)?|fijne dag|advertentie)\W*$",
    ),
    _rule(
        CAPTION,
        "foto beeld fotograaf illustratie archieffoto archiefbeeld illustratiebeeld themabeeld bron video "
        "credit getty afbeelding",
        r"(?:^|[(|/] ?|\. )(?:(?:archief)?(?:foto|beeld)(?:'s|’s)?|fotograaf|illustratie|afbeelding|bron"
        r"|video|credit)"
        r"(?: \w+)? ?[:/|]|^(?:archief|illustratie|thema)(?:foto|beeld)\b|\(archief(?:foto|beeld)\)"
        r"|(?:foto|beeld) ter illustratie|getty images\W*$"
        r"|^(?:foto|beeld) (?-i:[A-Z])[\w./-]*(?: [\w./-]+){0,4}$|\(foto (?-i:[A-Z])|^op de foto:",
    ),
    _rule(
        BYLINE,
        "door gepubliceerd bijgewerkt update leestijd geplaatst gewijzigd aangepast verslaggever redactie "
        "correspondent redacteur auteur",
        r"^(?:gepubliceerd|(?:laatst )?(?:bijgewerkt|gewijzigd|aangepast)|(?:laatste )?update"
        r"|geplaatst)\b(?: op| om|:)? ?"
        r"(?:\w+dag |gisteren )?(?:om )?\d.{0,60}$|^leestijd|^(?:door|auteur|redactie):|^geschreven door"
        r"|^(?:door|van) (?:onze|een onzer) [\w-]*(?:verslaggever|redactie|correspondent"
        r"|redacteur)\w*(?: \S+){0,4}$"
        r"|^door (?-i:[A-Z]\w+(?: (?:van|de|der|den|ten|ter|en|[A-Z][\w-]+)){1,5})(?:[,|] ?[^,]{0,40})?\.?$",
    ),
    _rule(
        SOCIAL,
        "twitter http https instagram www",
        r"pic\.twitter\.com|\bt\.co/|view this post|a post shared|dit bericht (?:bekijken )?op instagram"
        r"|bericht gedeeld door",
    ),
    _rule(
        "web address",
        "http https www",
        r"https?://|\bwww\.",
    ),
)
_ALL_CUES = frozenset().union(*(rule.cues for rule in RULES))

TWEET_SIGNATURE = re.compile(r"[—–-] ?[^()]{0,60}\(@\w+\),? \w+ \w+,? \d{4}")
_TAGS = re.compile(r"^[@#]\w|[@#]\w+ [@#]\w|#\w+\W*$")
_SITE_COPYRIGHT = re.compile(r"© ?(?:\d{4} )?[\w-]{1,40}\.(?:nl|be|com)\b|[Aa]lle rechten")
_PLACE_IN_PHOTO = re.compile(r"\((?:\w+ van )?(?:links|rechts|midden|[lr]\.?)\)")
_LONGEST_CHECKED = 600


def noise_in(text: str, words: tuple[str, ...], quoted: bool) -> str | None:
    """Why this sentence is no part of the story, if it is not. A quotation is never a notice."""
    if not _ALL_CUES.isdisjoint(words):
        for rule in RULES:
            applies = not rule.cues.isdisjoint(words) and (not quoted or rule.reason == SOCIAL)
            if applies and rule.pattern.search(text[:_LONGEST_CHECKED].lstrip("([*>•-–▶\ufe0f➡👉 ")):
                return rule.reason
    if text[0] in "▲▼◀" or ("(" in text and not quoted and _PLACE_IN_PHOTO.search(text)):
        return CAPTION
    if "©" in text:
        # A site's own notice closes a story; a photographer's closes a caption.
        return "copyright notice" if _SITE_COPYRIGHT.search(text) else CAPTION
    if ("@" in text or "#" in text) and (
        TWEET_SIGNATURE.search(text) or _TAGS.search(text[-_LONGEST_CHECKED:])
    ):
        return SOCIAL
    return None
