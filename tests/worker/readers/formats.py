"""Writes articles in every format that the readers take."""

import csv
import io
import json
from html import escape

from worker.samples import SAMPLES

ARTICLES = [json.loads(line) for line in SAMPLES.read_text(encoding="utf-8").splitlines()]


def markup(article):
    return "\n".join(f"<p>{escape(paragraph)}</p>" for paragraph in article["text"].split("\n\n"))


def json_lines(articles):
    return "".join(json.dumps(article, ensure_ascii=False) + "\n" for article in articles)


def json_array(articles):
    return json.dumps(articles, ensure_ascii=False, indent=2)


def json_objects(articles):
    return "\n".join(map(json_array, articles))


def api_answer(articles):
    return json.dumps({"status": "ok", "response": {"results": articles}}, ensure_ascii=False)


def table(articles, separator=",", above=""):
    text = io.StringIO()
    rows = [("Nr", "Titel", "Tekst"), *((n, each["title"], each["text"]) for n, each in enumerate(articles))]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return above + text.getvalue()


def rss(articles):
    items = "".join(
        f"<item><title>{escape(each['title'])}</title><description>Teaser</description>\n"
        f"<content:encoded><![CDATA[{markup(each)}]]></content:encoded></item>\n"
        for each in articles
    )
    return (
        '<?xml version="1.0"?>\n<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">\n'
        f"<channel><title>Kustkrant</title>\n{items}</channel></rss>"
    )


def atom(articles):
    entries = "".join(
        f"<entry><title>{escape(each['title'])}</title>"
        f'<content type="html">{escape(markup(each))}</content></entry>'
        for each in articles
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Kustkrant</title>{entries}</feed>'


def plain_text(articles):
    [article] = articles
    return f"{article['title']}\n\n{article['text']}\n"


def page(articles):
    [article] = articles
    return f"""<!DOCTYPE html>
<html lang="nl"><head><title>{escape(article["title"])} | Kustkrant</title></head><body>
<nav><ul><li><a href="/">Voorpagina</a></li><li><a href="/sport">Sport</a></li></ul></nav>
<article><h1>{escape(article["title"])}</h1>{markup(article)}</article>
<footer><p>Alle rechten voorbehouden. Vragen over uw abonnement stelt u aan de klantenservice.</p></footer>
</body></html>"""


def excel_table(articles):
    return table(articles, ";", above="Export van de redactie;;\n;;\n") + ";;\n\n"


def tab_table(articles):
    return table(articles, "\t")


# Each writer, with the suffix that its files usually have.
MANY_ARTICLES = {
    json_lines: ".jsonl",
    json_array: ".json",
    json_objects: ".json",
    api_answer: ".json",
    table: ".csv",
    excel_table: ".CSV",
    tab_table: ".txt",
    rss: ".xml",
    atom: ".atom",
}
FORMATS = MANY_ARTICLES | {plain_text: ".txt", page: ".html"}
