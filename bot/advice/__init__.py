"""What to say about an issue. `advise.advise` is the way in."""
