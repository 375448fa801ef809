"""The result of a replay: for people on a terminal or in Markdown, and for programs as data."""
