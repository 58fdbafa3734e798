"""A repository's own settings, from `.github/wengu.yml`. Every key is optional."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from bot.settings import safe_regex
from bot.settings.loader import hint, load
from corpus.dates import parse_time
from corpus.github import SETTINGS_PATH, Tracker
from corpus.text.prose import Language

TEMPLATE_VALUES = (
    *("error", "frame", "known_answer", "diagnosis", "cause", "fix", "change", "repeat"),
    *(
        "source",
        "answer",
        "likely",
        "read_from",
        "pages",
        "related_pages",
        "others",
        "similar",
        "related",
        "missing",
    ),
)

LONGEST_TEXT = 8000

Text = Annotated[str, Meta(min_length=1, max_length=LONGEST_TEXT)]
Label = Annotated[str, Meta(min_length=1, max_length=50)]
# A list, or one text with commas.
Names = tuple[str, ...] | str
Spared = Literal["pinned", "upvoted", "security", "confirmed", "pull-request"]
ALL_SPARED = get_args(Spared)


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    """A group of keys. Raise ValueError in `__post_init__` to refuse a value."""


class Translated(Section, frozen=True, kw_only=True):
    """One text for each language."""

    zh: Text | None = None
    en: Text | None = None

    def __post_init__(self) -> None:
        if not (self.zh or self.en):
            raise ValueError("give a text for `zh`, `en` or both")


def in_language(text: str | Translated | None, language: Language) -> str | None:
    """Return the text written for a language; a plain one serves both."""
    if isinstance(text, Translated):
        return text.zh if language == "zh" else text.en
    return text


class KnownAnswer(Section, frozen=True, kw_only=True):
    """The maintainers' reply to issues whose title or body matches a pattern."""

    pattern: Annotated[
        str, Meta(min_length=1, max_length=500, description="A regular expression; ignores case.")
    ]
    reply: Annotated[Text | Translated, Meta(description="Markdown, posted as written.")]

    def __post_init__(self) -> None:
        safe_regex.compiled(self.pattern)


class Docs(Section, frozen=True, kw_only=True):
    """Which pages are searched, and where they are published."""

    paths: Annotated[tuple[Text, ...] | None, Meta(description="Folders, files or patterns.")] = (
        None
    )
    site: Annotated[
        dict[str, Annotated[str, Meta(pattern=r"^https?://[^\s<>|]+$")]],
        Meta(description="The address at which each folder is published."),
    ] = {}


class Similar(Section, frozen=True, kw_only=True):
    """The `/similar` command in this repository's issues."""

    enabled: Annotated[bool, Meta(description="Answer the command.")] = True
    who: Annotated[
        Literal["maintainers", "maintainers-and-author", "anyone"],
        Meta(description="Who may use it."),
    ] = "maintainers-and-author"
    cooldown_seconds: Annotated[
        int, Meta(ge=0, le=86400, description="The least time between answers on one issue.")
    ] = 60


class Inactive(Section, frozen=True, kw_only=True):
    """Warning and closing inactive issues. A key that actions/stale has is named as it is there."""

    close: Annotated[bool, Meta(description="Warn and close. Until then, only report.")] = False
    close_everything: Annotated[
        bool, Meta(description="Also close issues that wait on the maintainers.")
    ] = False
    days_before_stale: Annotated[
        int, Meta(ge=1, le=36500, description="Days without human activity until the warning.")
    ] = 60
    days_before_close: Annotated[
        int, Meta(ge=-1, le=36500, description="Days from the warning to the close; -1 is never.")
    ] = 7
    operations_per_run: Annotated[
        int, Meta(ge=1, le=1000, description="The most issues warned or closed in a UTC day.")
    ] = 30
    start_date: Annotated[Any, Meta(description="Leave issues opened before this alone.")] = None
    stale_issue_message: Annotated[
        Text | Translated | None, Meta(description="Markdown that replaces the warning.")
    ] = None
    close_issue_message: Annotated[
        Text | Translated | None, Meta(description="Markdown that replaces the closing note.")
    ] = None
    stale_issue_label: Annotated[Label, Meta(description="Marks a warned issue.")] = "Stale"
    close_issue_label: Annotated[Label | None, Meta(description="Marks a closed issue.")] = None
    close_issue_reason: Annotated[
        Literal["auto", "completed", "not_planned"],
        Meta(description="`auto` is completed if the issue was answered."),
    ] = "auto"
    needs_info_labels: Annotated[
        Names, Meta(description="More labels that make it the reporter's turn.")
    ] = ()
    spare: Annotated[tuple[Spared, ...], Meta(description="What is never closed.")] = ALL_SPARED
    exempt_issue_labels: Annotated[Names, Meta(description="Any of these spares an issue.")] = ()
    exempt_all_assignees: Annotated[bool, Meta(description="Spare assigned issues.")] = True
    exempt_assignees: Annotated[Names, Meta(description="Spare these people's issues.")] = ()
    exempt_all_milestones: Annotated[bool, Meta(description="Spare milestoned issues.")] = True
    exempt_milestones: Annotated[Names, Meta(description="Spare these milestones' issues.")] = ()
    only_labels: Annotated[Names, Meta(description="Act only where all of these are.")] = ()
    any_of_labels: Annotated[Names, Meta(description="Act only where one of these is.")] = ()
    only_issue_types: Annotated[Names, Meta(description="Act only on these types.")] = ()

    def __post_init__(self) -> None:
        if self.days_before_close == 0:
            raise ValueError("`days-before-close` must be at least 1, or -1 for never")
        if self.start_date is not None:
            parse_time(self.start_date)


class Settings(Section, frozen=True, kw_only=True):
    """How Wengu behaves in one repository."""

    comments: Annotated[bool, Meta(description="Comment on new issues.")] = True
    dry_run: Annotated[bool, Meta(description="Log each act instead of doing it.")] = False
    language: Annotated[
        Literal["auto", "zh", "en"], Meta(description="`auto` follows each writer's language.")
    ] = "auto"
    min_confidence: Annotated[
        Annotated[float, Meta(gt=0, le=1)] | None,
        Meta(description="The confidence that makes a match likely. Unset, the threshold adapts."),
    ] = None
    label: Annotated[
        Label | None, Meta(description="A label for issues that have a likely match.")
    ] = None
    ask_for_missing: Annotated[
        Literal["never", "with-advice", "always"],
        Meta(description="When to ask for a missing trace, version or way to reproduce."),
    ] = "with-advice"
    skip_labels: Annotated[Names, Meta(description="No advice on issues with these labels.")] = ()
    skip_authors: Annotated[Names, Meta(description="No advice on these people's issues.")] = ()
    known_answers: Annotated[
        tuple[KnownAnswer, ...], Meta(max_length=100, description="The first match is posted.")
    ] = ()
    disabled_diagnoses: Annotated[
        tuple[str, ...], Meta(description="The ids of diagnoses that are never given.")
    ] = ()
    template: Annotated[
        Text | Translated | None, Meta(description="A Jinja template that replaces the comment's.")
    ] = None
    attachments: Annotated[
        bool, Meta(description="Read the screenshots and logs that reporters attach.")
    ] = True
    docs: Annotated[
        bool | tuple[Text, ...] | Docs, Meta(description="Search the README, FAQ and docs.")
    ] = True
    also_search: Annotated[
        tuple[Annotated[str, Meta(pattern=r"^[\w.-]+(/[\w.-]+)?$")], ...],
        Meta(max_length=9, description="Other repositories whose issues are searched too."),
    ] = ()
    llm: Annotated[
        bool, Meta(description="Let the operator's language model, if any, read these issues.")
    ] = True
    similar: Similar = Similar()
    inactive: Inactive = Inactive()

    def __post_init__(self) -> None:
        if self.disabled_diagnoses:
            from bot.diagnoses import diagnosis_ids

            _check_names(self.disabled_diagnoses, diagnosis_ids(), "there is no diagnosis")
        for source in filter(None, (in_language(self.template, one) for one in ("zh", "en"))):
            from bot.render.sandbox import names

            _check_names(names(source), TEMPLATE_VALUES, "the template has no value")

    @property
    def pages(self) -> Docs | None:
        """Return `docs` in its long form, or None if it is off."""
        if isinstance(self.docs, Docs):
            return None if self.docs.paths == () else self.docs
        return Docs(paths=None if self.docs is True else self.docs) if self.docs else None

    def reply_language(self, written: Language) -> Language:
        return written if self.language == "auto" else self.language


def _check_names(given: Collection[str], known: Collection[str], problem: str) -> None:
    if unknown := sorted(set(given).difference(known)):
        raise ValueError(f"{problem} called `{unknown[0][:60]}`; {hint(unknown[0], known)}")


def parse_settings(text: str) -> Settings:
    """Read the settings, or raise a WenguError that names the first thing to mend."""
    return load(text, Settings, SETTINGS_PATH)


def fetch_settings(tracker: Tracker) -> Settings:
    """Read a repository's settings from GitHub. With no file, the defaults apply."""
    return parse_settings(tracker.settings_text() or "")
