"""Decide whether a diagnosis would help this reporter. No I/O."""

import re

from bot.diagnoses.diagnosis import Diagnosis
from bot.diagnoses.reporter import has_investigated, reporter_knows
from bot.diagnoses.subject import is_subject
from corpus.reading.people import maintainers
from corpus.reading.purpose import is_wish
from corpus.text.chinese import HAN
from corpus.thread import Thread

# A Chinese word is about two characters long.
_WORD = re.compile(f"[A-Za-z']{{2,}}|[{HAN}]{{2}}")
_LACKING = re.compile(r"(?:cannot import name '\w+' from|AttributeError: module) '(\w+)")
_PYTHON_FILE = re.compile(r'File "([^"\n]{1,300})", line')


def is_worth_giving(diagnosis: Diagnosis, thread: Thread, prose: str, *, asked: bool) -> bool:
    """Tell whether a diagnosis is likely to be true of an issue, and news to its author.

    `prose` is the author's own sentences in the opening post. Someone who `asked` always gets it.
    """
    if asked:
        return True
    if thread.author in maintainers(thread) or is_wish(thread):
        return False
    words = len(_WORD.findall(prose))
    return (
        is_subject(diagnosis.trace, thread.title, prose, words=words)
        and not _is_within_one_package(diagnosis.trace.error, thread.body)
        and not reporter_knows(diagnosis, f"{thread.title}\n{prose}")
        and not has_investigated(thread.title, thread.body, prose, words=words)
    )


def _is_within_one_package(error: str, body: str) -> bool:
    """Tell whether a Python package misses a name of its own, which no other version explains."""
    if not (lacking := _LACKING.search(error)):
        return False
    files = _PYTHON_FILE.findall(body.rpartition(lacking[0])[0])
    return bool(files) and f"-packages/{lacking[1]}/" in files[-1].replace("\\", "/")
