"""Whom a repository trusts, and so which of its answers Wengu may repeat under its own name."""

import hashlib
import re
from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from corpus.reading import Answer, Reading
from corpus.reading.commands import commands_in, with_set_answer
from corpus.reading.people import is_spam, maintainers
from corpus.store import Store
from corpus.text.hazards import addresses, has_risky_command, place_of
from corpus.text.mail import without_mail_tail
from corpus.thread import Thread

# Pages of the repository itself. Uploads and raw files under its address can be anyone's.
_OWN_PAGES = r"(?:/(?:issues|pull|commits?|compare|releases|discussions|wiki|tree|blob)\b[^\\]*)?"
# A maintainer who warns against a link does not recommend it.
_WARNING = re.compile(
    r"malware|malicious|scam|spam|phishing|virus|fake|unofficial"
    r"|(?:not|n't|never) (?:click|download|run|trust|use)"
    r"|恶意|病毒|木马|诈骗|钓鱼|[要别勿][点下运用]",
    re.IGNORECASE,
)


class Trust(Struct, frozen=True):
    """A repository's maintainers, and hashes of the places that they link, up to a `revision`."""

    maintainers: frozenset[str] = frozenset()
    places: frozenset[str] = frozenset()
    revision: int = 0

    def with_roles(self, thread: Thread) -> Thread:
        """Mark the maintainers in a thread, as GitHub does not for private members."""
        comments = tuple(
            replace(one, author_association="MEMBER") if one.author in self.maintainers else one
            for one in thread.comments
        )
        association = "MEMBER" if thread.author in self.maintainers else thread.author_association
        return replace(thread, author_association=association, comments=comments)

    def vetted(
        self,
        reading: Reading,
        thread: Thread,
        repository_name: str,
        load: Callable[[int], Thread | None],
    ) -> Reading:
        """Leave the answer that a maintainer has set, or else those that may be repeated."""
        if any(map(commands_in, thread.comments)):
            reading = with_set_answer(reading, self.with_roles(thread), repository_name, load)
        kept = tuple(one for one in reading.answers if self.allows(one, repository_name))
        return replace(reading, answers=kept)

    def allows(self, answer: Answer, repository_name: str) -> bool:
        """Tell whether a maintainer wrote or endorsed an answer, or it can do no harm."""
        vouched = answer.endorsed or answer.author in self.maintainers
        return vouched or self.is_harmless(answer.text, repository_name)

    def is_harmless(self, text: str, repository_name: str) -> bool:
        own = re.compile(rf"github\.com/{re.escape(repository_name.lower())}{_OWN_PAGES}")
        elsewhere = (one for one in addresses(text) if "/.." in one or not own.fullmatch(one))
        return _hashes(elsewhere) <= self.places and not has_risky_command(text)


def learn(trust: Trust, threads: Iterable[Thread]) -> Trust:
    """Add the maintainers that some threads show, and the places that they link there."""
    people, places = set(trust.maintainers), set(trust.places)
    for thread in threads:
        people |= maintainers(thread)
        replies = (
            (one.author, one.body)
            for one in thread.comments
            if not one.hidden and not one.automatic
        )
        for author, body in () if is_spam(thread) else ((thread.author, thread.body), *replies):
            if author in people and "://" in body and not _WARNING.search(body):
                own_words = re.sub(r"(?m)^\s*>.*", "", without_mail_tail(body))
                places |= _hashes(addresses(own_words))
    return replace(trust, maintainers=frozenset(people), places=frozenset(places))


def stored_trust(store: Store, repository_id: int, *more_maintainers: str) -> Trust:
    """Return a repository's trust, first learning from the threads that have changed since."""
    known, revision = (
        store.note(repository_id, "trust", Trust) or Trust(),
        store.revision(repository_id),
    )
    if revision == known.revision and not more_maintainers:
        return known
    changed = store.changed_numbers(repository_id, after=known.revision, until=revision)
    trust = replace(known, maintainers=known.maintainers.union(more_maintainers), revision=revision)
    trust = learn(trust, store.threads(repository_id, changed))
    if new := trust.maintainers - known.maintainers:
        # What they linked before they were known as maintainers counts too.
        theirs = store.numbers(
            repository_id, holding=[f'"author":"{login}"' for login in new] if len(new) < 20 else ()
        )
        trust = learn(trust, store.threads(repository_id, theirs))
    store.set_note(repository_id, "trust", trust)
    return trust


def _hashes(found: Iterable[str]) -> set[str]:
    """Hash places, so that the store keeps no address after its comment is deleted."""
    places = filter(None, map(place_of, found))
    return {
        hashlib.blake2b(place.encode(errors="replace"), digest_size=8).hexdigest()
        for place in places
    }
