"""Check an installation. Nothing is written to GitHub, and each fault comes with its remedy."""

from collections.abc import Callable, Generator, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Literal, TypeVar

import sqlalchemy as sa
from msgspec import Struct

from bot.llm.calls import Caller, logged_calls
from bot.llm.endpoint import Unanswered, read_endpoint
from bot.llm.trial import run_trial
from bot.settings.schema import parse_settings
from corpus.errors import WenguError
from corpus.github import SETTINGS_PATH, App, GitHub, Tracker
from corpus.github.manifest import EVENTS, PERMISSIONS
from corpus.store import Store
from corpus.sync import synced_at, unreadable
from corpus.tables import notes
from corpus.thread import Repository
from index.search import SearchIndex
from webhooks.config import read_config
from webhooks.github import webhook_secret
from webhooks.queue.context import Context
from webhooks.queue.table import Queue
from wengu.admin.setup import WEBHOOK_PATH

T = TypeVar("T")

# A running worker syncs several times in this span.
STALE_AFTER = timedelta(hours=1)
# Creating and installing the App sends these, usually before the server can be started.
SETUP_EVENTS = ("ping", "installation", "installation_repositories")


class CheckResult(Struct, frozen=True):
    """The outcome of one check. A warning should clear with time, or once the server runs."""

    subject: str
    level: Literal["ok", "warning", "fault"]
    text: str


class _Warning(WenguError):
    pass


def examine(
    environment: Mapping[str, str],
    open_store: Callable[[], Store],
    open_index: Callable[[Store], SearchIndex],
) -> Iterator[CheckResult]:
    """Yield each check's result in turn. A check is skipped if one it depends on has failed."""
    config = yield from _open("Environment", lambda: (read_config(environment), "Readable."))
    github = yield from _open("Credentials", partial(_credentials, environment))
    app = github.app if github else None
    if app:
        yield _check("Permissions", partial(_app_permissions, app))
    yield _check("Webhook", partial(_webhook, environment, app))
    store = yield from _open("Database", partial(_database, open_store))
    if not store:
        return
    index = open_index(store)
    model = _check("Model", partial(_model, index))
    yield model
    yield _check("Language model", partial(_language_model, environment, store))
    yield _check("Workers", partial(_workers, Queue(store)))
    if not (config and github):
        return
    context = Context(index, github, config)
    for repository in (yield from _open("Repositories", partial(_served, context))) or ():
        tracker = yield from _open(repository.name, partial(_access, github, repository))
        if not tracker:
            continue
        yield _check(repository.name, partial(_settings, tracker))
        if model.level == "ok":
            yield _check(repository.name, partial(_freshness, index, repository))


def _open(
    subject: str, check: Callable[[], tuple[T, str]]
) -> Generator[CheckResult, None, T | None]:
    """Yield the result of a check, and return what the check opened, if it passed."""
    try:
        opened, text = check()
    except (WenguError, OSError) as error:
        temporary = isinstance(error, _Warning)
        yield CheckResult(subject, "warning" if temporary else "fault", str(error))
        return None
    yield CheckResult(subject, "ok", text)
    return opened


def _check(subject: str, check: Callable[[], str]) -> CheckResult:
    return next(_open(subject, lambda: (None, check())))


def _credentials(environment: Mapping[str, str]) -> tuple[GitHub, str]:
    github = GitHub.from_environment(environment)
    return github, f"Working as {github.login} on {github.server_url}."


def _app_permissions(app: App) -> str:
    registration = app.registration()
    if lacking := _lacking(registration["permissions"]):
        raise WenguError(f"The App lacks {lacking}; add that under its Permissions & events.")
    if unheard := [event for event in EVENTS if event not in registration["events"]]:
        raise WenguError(f"Subscribe the App to {', '.join(unheard)} under Permissions & events.")
    for installation in app.installations():
        if lacking := _lacking(installation.permissions):
            raise WenguError(f"{installation.owner} has yet to accept {lacking}; ask its owner to.")
    return "The App has the permissions and events that it needs."


def _lacking(granted: Mapping[str, str]) -> str:
    short = (name for name, need in PERMISSIONS.items() if granted.get(name) not in (need, "write"))
    return ", ".join(f"{name}: {PERMISSIONS[name]}" for name in short)


def _webhook(environment: Mapping[str, str], app: App | None) -> str:
    webhook_secret(environment)
    if not app:
        return "The secret is set. A token's webhook shows its deliveries in its own settings."
    if not (url := app.webhook_url()).endswith(WEBHOOK_PATH):
        raise WenguError(f"Set the App's webhook URL to the server's address plus {WEBHOOK_PATH}.")
    if not (deliveries := app.deliveries()):
        raise _Warning("GitHub has delivered nothing lately; open an issue to try it.")
    status = deliveries[0].status_code
    if 200 <= status < 300:
        return f"The last delivery to {url} arrived."
    if status == 403:
        raise _Warning("The last delivery was turned away; check WENGU_ALLOWED_OWNERS.")
    if status == 401:
        raise WenguError("The last delivery was refused; set GITHUB_WEBHOOK_SECRET to the App's.")
    if all(one.event in SETUP_EVENTS and one.status_code // 100 != 2 for one in deliveries):
        raise _Warning(
            "Only the deliveries from setting up were sent, and failed, as is usual; once "
            f"{url} leads to `wengu serve`, open an issue to try it."
        )
    raise WenguError(
        f"The last delivery failed (status {status}); check that {url} leads to "
        "`wengu serve`, then redeliver it from the App's Advanced page."
    )


def _database(open_store: Callable[[], Store]) -> tuple[Store, str]:
    try:
        store = open_store()
        with store.writing() as connection:
            connection.execute(sa.delete(notes).where(sa.false()))
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).splitlines()[0]
        raise WenguError(
            f"It failed ({cause}); check DATABASE_URL, WENGU_HOME and the disk."
        ) from error
    return store, f"The {store.engine.dialect.name} database is current and may be written."


def _model(index: SearchIndex) -> str:
    index.warm_up()
    return f"{index.encoder.name} and {index.rerank_encoder.name} are compiled and load."


def _language_model(environment: Mapping[str, str], store: Store) -> str:
    """Give the model its trial again, and look at how its last day's calls went."""
    if not (endpoint := read_endpoint(environment)):
        return "None is set, so the built-in judge answers and no issue leaves this machine."
    since = datetime.now(UTC) - timedelta(days=1)
    calls = [one for one in logged_calls(store, since) if one.kind != "trial"]
    try:
        failure = run_trial(Caller(endpoint, store)).failure
    except Unanswered as error:
        problem = _Warning if error.state in ("capped", "skipped") else WenguError
        raise problem(
            f"{endpoint.model} gave no answer, as {error}, so the built-in judge answers; "
            f"check the WENGU_LLM_ variables. {error.detail}".rstrip()
        ) from error
    if failure:
        raise WenguError(
            f"{endpoint.model} failed its trial ({failure}) and is not used; choose a stronger "
            "model, with a context of 8,000 tokens or more."
        )
    passed = f"{endpoint.model} passed its trial"
    if failed := [one for one in calls if one.reason and one.state != "skipped"]:
        raise _Warning(
            f"{passed}, but the built-in judge answered {len(failed):,} of the last day's "
            f"{len(calls):,} times, most recently as {failed[-1].reason}."
        )
    return f"{passed}."


def _workers(queue: Queue) -> str:
    if failed := queue.unfinished(state="failed"):
        raise WenguError(f"Jobs set aside: {len(failed)}; see why, and retry, with `wengu jobs`.")
    if not (running := queue.live_workers(datetime.now(UTC))):
        raise _Warning("None is running; start `wengu serve` or `wengu worker`.")
    return f"{running} running, and no job is set aside."


def _served(context: Context) -> tuple[list[Repository], str]:
    if app := context.github.app:
        known = context.installed_on(app)
        remedy = "install the App for an owner in WENGU_ALLOWED_OWNERS"
    else:
        stored = context.store.repositories()
        known = [one for one in stored if not one.imported and context.serves(one.name)]
        remedy = "run `wengu sync OWNER/REPO`, or add the webhook to a repository"
    if not known:
        raise _Warning(f"None is served yet; {remedy}.")
    return known, f"{len(known)} served."


def _access(github: GitHub, repository: Repository) -> tuple[Tracker | None, str]:
    tracker = github.tracker(repository)
    if not tracker.has_issues():
        return None, "Its issues are switched off, so there is nothing to do."
    tracker.listed(None, size=1)
    if github.login.endswith("[bot]"):
        return tracker, "Issues can be read."
    if tracker.permission(github.login) not in ("admin", "maintain", "write"):
        raise WenguError(
            f"{github.login} cannot look up people's roles or create labels; give it the Write "
            "role, and its token read access to Metadata."
        )
    return tracker, "Issues can be read, and the account may label and close them."


def _settings(tracker: Tracker) -> str:
    if (text := tracker.settings_text()) is None:
        return f"There is no {SETTINGS_PATH}, so the defaults apply."
    parse_settings(text)
    return f"{SETTINGS_PATH} is valid."


def _freshness(index: SearchIndex, repository: Repository) -> str:
    remedy = f"start a worker, or run `wengu sync {repository.name}`"
    if not (synced := synced_at(index.store, repository.id)):
        raise _Warning(f"The first sync has not finished; {remedy}.")
    if datetime.now(UTC) - synced > STALE_AFTER:
        raise _Warning(f"The last sync was at {synced:%Y-%m-%d %H:%M} UTC; {remedy}.")
    if backlog := index.indexer.backlog(repository.id):
        raise _Warning(f"Issues waiting to be indexed: {len(backlog):,}; {remedy}.")
    if failed := unreadable(index.store, repository.id):
        listed = ", ".join(f"#{number}" for number in failed[:5])
        raise _Warning(
            f"Issues that GitHub cannot serve: {len(failed):,} ({listed}); "
            "they are tried again at least daily."
        )
    return f"The index is current, with {len(index.store.numbers(repository.id)):,} issues."
