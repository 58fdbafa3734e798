"""Index documents, find the candidates for a query, and rank them with a confidence.

`search.SearchIndex` is the entry point. May import `corpus`.
"""
