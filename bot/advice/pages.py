"""Find the sections of the docs that bear on an issue, and word them for the reader."""

from collections.abc import Sequence
from posixpath import splitext
from urllib.parse import quote, unquote

from bot.reply import PageCard
from bot.settings.schema import Docs
from corpus.documents import Document
from corpus.pages.sections import Section
from corpus.thread import Repository
from corpus.trust import Trust
from index.match import Match, Tier
from index.pages import PageMatch
from index.passages import post_passage
from index.search import SearchIndex

MOST_THREADS = 30


def find_pages(
    index: SearchIndex,
    repository: Repository,
    issue: Document,
    ranked: Sequence[Match],
    trust: Trust,
) -> list[PageMatch]:
    """Return the nearest sections. Those that maintainers linked on like issues gain by it."""
    if not (docs := index.pages(repository.id)):
        return []
    like = {int(one.ref.key): one for one in ranked[:MOST_THREADS]}
    links = [
        (reply.body, like[number].confidence, like[number].relevance)
        for number, thread in index.store.threads_numbered(repository.id, list(like)).items()
        for reply in thread.comments
        if reply.author in trust.maintainers and not (reply.hidden or reply.automatic)
    ]
    passage = post_passage(issue, index.boilerplate(repository.id))
    return docs.search(issue, passage, links) if passage else []


def is_cited(section: Section, text: str) -> bool:
    text = unquote(text).lower()
    return section.path.lower() in text or bool(section.anchor and f"#{section.anchor}" in text)


def page_card(match: PageMatch, tier: Tier, repository: Repository, docs: Docs) -> PageCard:
    section = match.section
    title = " › ".join((*section.trail[:1], section.heading))
    return PageCard(
        repository=repository,
        section=section,
        title=title,
        site_url=_published(section, docs),
        tier=tier,
        relevance=match.relevance,
    )


def _published(section: Section, docs: Docs) -> str | None:
    """Name a page as MkDocs does for Markdown and Sphinx for the rest, unless `{path}` says how."""
    for folder, site in sorted(docs.site.items(), key=lambda pair: -len(pair[0])):
        prefix = f"{folder.strip('./')}/".lstrip("/")
        if section.path.startswith(prefix):
            page, suffix = splitext(quote(section.path.removeprefix(prefix)))
            if "{path}" in site:
                url = site.replace("{path}", page)
            elif suffix == ".rst":
                url = f"{site.rstrip('/')}/{page}.html"
            else:
                url = f"{site.rstrip('/')}/{page}/".removesuffix("index/").removesuffix("README/")
            return f"{url}#{quote(section.anchor)}" if section.anchor else url
    return None
