"""Fit the models that read replies, and print their figures on trackers that they did not see.

    python -m training.reading DATA_FOLDER WORK_FOLDER

A tagger that is already in the work folder is not trained again.
"""

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from corpus.reading.model import BUILT_IN, NETWORK, WEIGHTS, Model
from corpus.reading.remarks import read_remarks
from training.reading import examples, linear, scores, tagger

# The trackers that each tagger of the cross-validation does not see.
FOLDS = (("weex",), ("monero", "temporal"))
# No model is fitted on this tracker, and no choice was made by looking at it.
SET_ASIDE = "ripgrep"


def trained(labelled: Sequence[examples.Example], without: Sequence[str], folder: Path) -> Model:
    if not (folder / NETWORK).exists():
        tagger.fit([one for one in labelled if one.tracker not in (*without, SET_ASIDE)], folder)
    return Model(folder)


def main(data: Path, work: Path) -> None:
    labelled = examples.load(data)
    unseen: dict[str, Model] = {}
    for fold in FOLDS:
        unseen |= dict.fromkeys(fold, trained(labelled, fold, work / fold[0]))
    read = [
        linear.Read(one, read_remarks(one.thread, unseen[one.tracker]))
        for one in labelled
        if one.tracker in unseen
    ]
    pairs = []
    for tracker, model in unseen.items():
        linear.fit([one for one in read if one.example.tracker != tracker], model)
        pairs += scores.read(scores.published(data, (tracker,)), model)
    print("outcomes and waiting:", scores.figures(pairs))

    final = trained(labelled, (), work / "final")
    linear.fit(read, final)
    (final.folder / WEIGHTS).write_text(json.dumps(final.weights, indent=0) + "\n")
    shutil.copytree(final.folder, BUILT_IN.folder, dirs_exist_ok=True)
    aside = (case for one in labelled if one.tracker == SET_ASIDE for case in scores.cases(one))
    print(f"{SET_ASIDE}:", scores.figures(scores.read(aside, final)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
