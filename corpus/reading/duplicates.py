"""Follow duplicate marks from issue to issue."""

from collections.abc import Callable

# A function from an issue's number to the issues that it was marked a duplicate of.
Originals = Callable[[int], tuple[int, ...]]


def lineage(number: int, originals: Originals) -> set[int]:
    """Return an issue and all that its duplicate marks lead to.

    Two issues are marked as one problem when their lineages overlap: either may be the duplicate
    of the other, or both of a third.
    """
    found, waiting = set(), [number]
    while waiting:
        if (number := waiting.pop()) not in found:
            found.add(number)
            waiting += originals(number)
    return found
