"""Terminal, Markdown, HTML and data output. Views show what the other packages worked out."""

SCHEMA_VERSION = 1
"""Of every result that is given as JSON."""
