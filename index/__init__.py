"""Which earlier threads match.

The encoder, terms, the in-memory search structures, the ranker and its confidence.
`search.SearchIndex` is the way in. May import `corpus`.
"""
