"""Creating the GitHub App, keeping its secrets, and checking an installation."""
