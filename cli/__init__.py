"""The `dast` command, one file per subcommand."""
