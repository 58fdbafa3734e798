"""Choose the line of a thread to show for a search."""

from bot.render.blocks import clean
from bot.reply import Passage
from bot.similar.literal import Search, plain_text, posts
from corpus.reading.people import is_invalid
from corpus.text.prose import IMAGE
from corpus.thread import Repository, Thread
from corpus.trust import Trust
from index.words import words

PASSAGE_SIZE = 160
# Enough for the rules about secrets to see a value's label.
CONTEXT = 1000


def passage(thread: Thread, search: Search, trust: Trust, repository: Repository) -> Passage | None:
    """Return the line that holds most of what was typed, unless a stranger's could do harm."""
    asked = words(search.phrase).keys()

    def worth(line: str) -> tuple[int, ...]:
        plain = plain_text(line)
        exact = sum(term in plain for term in search.terms) if search.is_brief else 0
        return search.phrase in plain, exact, len(asked & words(plain[:500]).keys())

    written = [] if is_invalid(thread) else list(posts(thread))
    holders = [post for post in written if search.phrase in plain_text(post[0])][:1]
    lines = [
        (line, comment)
        for body, comment in holders or written[:20]
        for line in _blanked_part(body, search).splitlines()[: None if holders else 100]
    ]
    if not lines or not any(worth((best := max(lines, key=lambda one: worth(one[0])))[0])):
        return None
    line, comment = best
    shown = " ".join(IMAGE.sub("", line).split())
    author = comment.author if comment else thread.author
    if not any(worth(shown)) or not (
        author in trust.maintainers or trust.is_harmless(shown, repository.name)
    ):
        return None
    at = shown.lower().find(search.typed[0].lower()) if len(shown) > PASSAGE_SIZE else 0
    begin = max(at - PASSAGE_SIZE // 3, 0)
    end = begin + PASSAGE_SIZE
    text = "…" * bool(begin) + shown[begin:end] + "…" * (len(shown) > end)
    return Passage(text, comment.id if comment else None)


def _blanked_part(body: str, search: Search) -> str:
    """Blanking is slow, so of a long text only the lines around the phrase are looked at."""
    at = body.lower().find(search.phrase)
    # A key is known only by its first line, which may be far above.
    if at < 0 or "-----BEGIN" in body:
        return clean(body)
    start, end = body.rfind("\n", 0, max(at - CONTEXT, 0)) + 1, body.find("\n", at + CONTEXT)
    return clean(body[start : end if end > 0 else None])
