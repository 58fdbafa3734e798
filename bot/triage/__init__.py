"""Short lists that help to clear a backlog. Nothing here posts on an issue.

`lists` gathers them from `matching` and `rising`, and `layout` words them for every surface.
"""
