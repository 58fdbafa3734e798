"""A repository's README, FAQ and docs: `sections` splits a page, and `mirror` stores the pages."""
