"""Terminal, Markdown, HTML and data output. Views show what the other packages worked out."""
