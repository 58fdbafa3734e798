"""A repository's `.github/wengu.yml`: its schema, and reading it safely."""
