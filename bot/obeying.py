"""Act on maintainers' `/wengu` commands. Most need no act: advice reads them from the thread."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from bot.action_log import ADVICE, record, recorded
from bot.feedback import is_rejected, rejection
from bot.render.wording import say
from bot.visit import Visit
from corpus.github import GitHubError, Tracker
from corpus.github.tracker import MAINTAINING
from corpus.reading.commands import SIGN, Command, commands, commands_in, set_answer
from corpus.store import Store
from corpus.thread import MARKER_PREFIX, Thread, is_bot
from corpus.trust import stored_trust

# An older command is still obeyed, but a reaction to it would only surprise.
ACKNOWLEDGED_FOR = timedelta(days=7)
MOST_ASKED = 20
OUTSIDERS = "commanding-outsiders"


def obey(visit: Visit) -> None:
    store, poster = visit.index.store, visit.poster
    learn_roles(store, visit.tracker, [visit.thread])
    given = commands(visit.with_roles())
    advice = poster.shown(ADVICE)
    wrong = any(one.verb == "wrong" for one in given)
    if wrong and advice and not is_rejected(advice):
        # The comment is emptied and not deleted, since it is the record of what was wrong.
        note = say(visit.language(), "taken-down") + rejection(advice)
        poster.amend(ADVICE, f"{MARKER_PREFIX}{ADVICE} -->\n{note}")
    for command in given:
        _acknowledge(visit, command)


def learn_roles(store: Store, tracker: Tracker, threads: Iterable[Thread]) -> None:
    """Ask GitHub about those who gave a command, since it shows private members as outsiders."""
    given = {one.id: one.author for t in threads for one in t.comments if commands_in(one)}
    if not given:
        return
    repository_id = tracker.repository_id
    known = stored_trust(store, repository_id).maintainers
    if tracker.login not in known and not is_bot(tracker.login):
        # With this, the records in Wengu's own comments count even after the store was lost.
        known = stored_trust(store, repository_id, tracker.login).maintainers
    refused = store.note(repository_id, OUTSIDERS, frozenset[int]) or frozenset()
    doubted = {n: login for n, login in given.items() if login not in known and n not in refused}
    for login in sorted(set(doubted.values()))[:MOST_ASKED]:
        if (role := tracker.permission(login)) in MAINTAINING:
            stored_trust(store, repository_id, login)
        elif role:
            refused |= {number for number, author in doubted.items() if author == login}
            store.set_note(repository_id, OUTSIDERS, refused)


def learn_all_roles(store: Store, tracker: Tracker) -> None:
    holding = store.numbers(tracker.repository_id, holding=[f"{SIGN} "])
    learn_roles(store, tracker, store.threads(tracker.repository_id, holding))


def _acknowledge(visit: Visit, command: Command) -> None:
    """React once: with a puzzled face to an answer that cannot be used."""
    store, repository, poster = visit.index.store, visit.repository, visit.poster
    kind = f"{command.verb}:{command.comment.id}"
    old = visit.tracker.now() - command.comment.created_at > ACKNOWLEDGED_FOR
    if old or recorded(store, repository.id, visit.thread.number, kind) or poster.muted():
        return
    usable = command.verb != "answer" or set_answer(
        command, repository.name, lambda number: store.thread(repository.id, number)
    )
    with suppress(GitHubError):  # The command holds without its reaction.
        visit.tracker.react(command.comment.id, "eyes" if usable else "confused")
        record(store, poster.action(kind, "done"))
