"""Text that people write: Markdown, with typeset mathematics."""
