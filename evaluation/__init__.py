"""Measure Wengu on public trackers, through its own command line.

`mirror` joins the `labels/` to threads from GitHub and writes the `sets`. `ranking`, `comments`
and `threads` score what Wengu prints for them.
"""
