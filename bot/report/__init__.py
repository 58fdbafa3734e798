"""The page that shows what Wengu would have done on a tracker.

    html = write_page(gather(scratch, threads, ...), language)

`gather` puts together `backtest` (the replay and its scores), `problems` (built on `groups` and
`pattern`) and the sweep's decisions. `page` words them, with `charts` and `drafts`. May import the
rest of `bot`, and never talks to GitHub.
"""

from bot.report.gather import Report, gather
from bot.report.page import UNNAMED, write_page

__all__ = ["UNNAMED", "Report", "gather", "write_page"]
