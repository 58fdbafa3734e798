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
        (line, body, comment)
        for body, comment in holders or written[:20]
        for line in body.splitlines()[: 2000 if holders else 100]
    ]
    if not lines or not any(worth((best := max(lines, key=lambda one: worth(one[0])))[0])):
        return None
    line, body, comment = best
    start = body.find(line)
    at = start + max(line.lower().find(search.typed[0].lower()), 0)
    around = clean(body[max(at - CONTEXT, 0) : at + CONTEXT])
    shown = " ".join(IMAGE.sub("", max(around.splitlines() or [""], key=worth)).split())
    author = comment.author if comment else thread.author
    if not any(worth(shown)) or not (
        author in trust.maintainers or trust.is_harmless(shown, repository.name)
    ):
        return None
    begin = max(shown.lower().find(search.typed[0].lower()) - PASSAGE_SIZE // 3, 0) * (
        len(shown) > PASSAGE_SIZE
    )
    text = (
        "…" * bool(begin)
        + shown[begin : begin + PASSAGE_SIZE]
        + "…" * (len(shown) > begin + PASSAGE_SIZE)
    )
    return Passage(text, comment.id if comment else None)
