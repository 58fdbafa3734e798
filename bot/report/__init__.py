"""The page that shows what Wengu would have done on a tracker.

`gather` puts together `backtest` (the replay and its scores), `problems` (built on `groups` and
`pattern`), the triage lists and the sweep's decisions. `page` words them, with `charts`, `drafts`
and `html`. May import the rest of `bot`, and never talks to GitHub.
"""
