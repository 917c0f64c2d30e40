"""The words and pictures of the Kernel page."""
