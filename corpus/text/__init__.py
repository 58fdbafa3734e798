"""Tools for people's text: prose, code fences, mail replies, Chinese and secrets."""
