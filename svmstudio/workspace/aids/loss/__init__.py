"""The words and pictures of the Loss page."""
