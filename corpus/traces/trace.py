"""An error found in pasted text."""

from typing import Literal

from msgspec import Struct

from corpus.traces.keys import error_key
from corpus.traces.message import is_stock

SIGNATURE_FRAMES = 3


class Trace(Struct, frozen=True, omit_defaults=True):
    """One error and where it happened.

    `error` is the message on one line, with its type or signal, as the program printed it but for
    addresses, times, process ids and home folders. It is empty for frames with no message.
    `frames` are function names, innermost first, without panic or logging plumbing.
    `generic` marks an error that says nothing alone, such as a launcher's report of a dead child.
    `doubtful` marks a line that was only picked as the likeliest. It is matched, but never shown.
    `source` says whether it was read from an attachment.
    """

    runtime: str
    error: str
    frames: tuple[str, ...] = ()
    generic: bool = False
    doubtful: bool = False
    source: Literal["text", "picture", "log"] = "text"

    @property
    def telling(self) -> bool:
        """Tell whether it surely identifies a failure."""
        return not (self.generic or self.doubtful)

    @property
    def error_key(self) -> str:
        """Return the error without what changes from one run to the next."""
        return error_key(self.error)

    @property
    def place(self) -> str:
        """Two bare null dereferences are the same error only if they are in the same function."""
        return "".join(self.frames[:1]) if is_stock(self.error) else ""

    @property
    def signature(self) -> str:
        """Return what two reports of the same failure in the same place share."""
        return "|".join((self.runtime, self.error_key, *self.frames[:SIGNATURE_FRAMES]))
