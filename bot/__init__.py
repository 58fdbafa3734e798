"""Decide what to say and do on an issue, and post it. May import `index` and `corpus`."""
