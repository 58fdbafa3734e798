"""`/similar`: its grammar, its search, and the command in GitHub comments."""
