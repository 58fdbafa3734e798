"""Escape a reply and lay it out, as Markdown or as plain text."""
