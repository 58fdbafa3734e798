"""`python -m evaluation mirror DATA`, then `python -m evaluation score DATA`."""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import click

from corpus.errors import WenguError
from corpus.files import read_text
from evaluation import comments, ranking, threads
from evaluation.mirror import FOLDER, mirror
from evaluation.sets import (
    Figures,
    Row,
    as_lines,
    has_set,
    read_set,
    unlabelled,
    write_pages,
    write_set,
)

WITH_ANSWERS = ("monero", "uv", "weex")
GOALS = tomllib.loads((FOLDER / "goals.toml").read_text())
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
def main() -> None:
    """Measure Wengu on public trackers."""


@main.command("mirror")
@click.argument("data", type=click.Path(file_okay=False, path_type=Path))
@click.argument("sets", nargs=-1)
@click.option("--uv", type=_FOLDER, help="A checkout of uv as of 1 March 2025, for the docs set.")
def mirror_command(data: Path, sets: tuple[str, ...], uv: Path | None) -> None:
    """Read the sets from GitHub with GITHUB_TOKEN. After a rate limit, run it again."""
    try:
        for line in mirror(data, (*sets, *WITH_ANSWERS * ("answers" in sets))):
            print(line)
    except WenguError as error:
        raise click.ClickException(str(error)) from error
    if uv:
        found = [uv / "README.md", *sorted(uv.glob("docs/**/*.md"))]
        rows = ({"path": p.relative_to(uv).as_posix(), "text": read_text(str(p))} for p in found)
        write_set(data, "docs-pages", rows)


@main.command("score")
@click.argument("data", type=_FOLDER)
@click.argument("sets", nargs=-1, type=click.Choice([one for one in GOALS if one != "answers-llm"]))
@click.option("--weights", type=_FOLDER, help="The held-out weights that training.ranker wrote.")
def score_command(data: Path, sets: tuple[str, ...], weights: Path | None) -> None:
    """Print each figure beside its goal. With WENGU_LLM_URL set, that model is the judge."""
    needs = {"answers": WITH_ANSWERS[0], "docs": "docs-pages"}
    for name in sets or [one for one in GOALS if has_set(data, needs.get(one, one))]:
        with tempfile.TemporaryDirectory() as scratch:
            figures = measure(data, name, weights, Path(scratch))
        goals = (os.environ.get("WENGU_LLM_URL") and GOALS.get(f"{name}-llm")) or GOALS[name]
        print(name)
        for figure, value in (figures | {one: 0 for one in goals if one not in figures}).items():
            goal = goals.get(figure)
            remark = f"goal {goal}{', missed' * (value < goal)}" if goal else ""
            print(f"  {figure:18}{value:<8}{remark}", flush=True)


def measure(data: Path, name: str, weights: Path | None, scratch: Path) -> Figures:
    def replay(tracker: str, rows: list[Row], numbers: list[int]) -> dict[int, Row]:
        held_out = {"WENGU_WEIGHTS": str(weights / f"{tracker}.json")} if weights else {}
        return wengu(rows, "replay", "--only", ",".join(map(str, numbers)), **held_out)

    if name == "answers":
        counts: Counter[str] = Counter()
        for tracker in WITH_ANSWERS:
            rows = read_set(data, tracker)
            graded = [row["number"] for row in rows if "grades" in row]
            counts += comments.tally(rows, replay(tracker, rows, graded))
        return comments.score(counts)
    rows = read_set(data, name)
    if name not in threads.SCORERS:
        replies = replay(name, ranking.before_the_test(rows), ranking.scored_issues(rows))
        if any("grades" in row for row in rows):
            return comments.score(comments.tally(rows, replies))
        return ranking.score(rows, replies)
    if name == "docs":
        write_pages(data, scratch)
    commands = {"diagnoses": ["replay"], "docs": ["replay", "--docs", str(scratch)]}
    printed = wengu(rows, *commands.get(name, ["inspect"]))
    return threads.SCORERS[name]([(row["expected"], printed[row["number"]]) for row in rows])


def wengu(rows: list[Row], *arguments: str, **environment: str) -> dict[int, Row]:
    """Run a command on issues without their labels, and return its lines by issue number."""
    done = subprocess.run(
        [sys.executable, "-m", "wengu", *arguments, "--json", "-"],
        input=as_lines(unlabelled(rows)),
        stdout=subprocess.PIPE,
        env=os.environ | environment,
        check=True,
    )
    return {row["number"]: row for row in map(json.loads, done.stdout.splitlines())}


if __name__ == "__main__":
    main()
