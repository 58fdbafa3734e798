"""One module per subcommand, each with a click `command`, imported only when it is run."""
