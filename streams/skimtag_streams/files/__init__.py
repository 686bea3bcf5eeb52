"""The one reader of files that every command uses."""
