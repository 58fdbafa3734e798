from typing import Any

import click
import msgspec

from corpus.attachments.ocr import is_picture, picture_thread
from corpus.files import read_threads
from corpus.reading import read_thread
from corpus.thread import Thread
from corpus.traces import thread_traces
from wengu.terminal import labelled, printable


@click.command("inspect")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a thread.")
def command(file: str, as_json: bool) -> None:
    """Show how each thread in a file is read: traces, outcome, answers and whose turn it is.

    FILE may also be a screenshot.
    """
    for thread in [picture_thread(file)] if is_picture(file) else read_threads(file):
        click.echo(msgspec.json.encode(_record(thread)) if as_json else _described(thread))


def _record(thread: Thread) -> dict[str, Any]:
    reading = read_thread(thread)
    return {
        "number": thread.number,
        "traces": [
            {"runtime": trace.runtime, "error": trace.error, "frames": trace.frames}
            for trace in thread_traces(thread)
        ],
        "outcome": reading.outcome,
        "answers": [answer.comment_id for answer in reading.answers],
        "waiting_on": reading.waiting_on,
    }


def _described(thread: Thread) -> str:
    reading = read_thread(thread)
    rows: list[tuple[str, str]] = [("outcome", reading.outcome)]
    if not thread.number:
        rows = [("read", one.text or "no text") for one in thread.attachments]
    elif thread.state == "open":
        rows.append(("waiting on", reading.waiting_on))
    for trace in thread_traces(thread):
        rows.append((trace.runtime, "\n  in ".join((trace.error, *trace.frames[:3]))))
    for answer in reading.answers:
        source = f"{answer.role}, comment {answer.comment_id}" + ", confirmed" * answer.confirmed
        rows.append((answer.kind, f"{answer.text}\n({source})"))
    heading = click.style(
        printable(f"#{thread.number} {thread.title}" if thread.number else "Picture"), bold=True
    )
    return f"{heading}\n{labelled(rows)}\n"
