"""Build the reply to an issue. The entry point is `advise.advise`."""
