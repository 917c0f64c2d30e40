"""The Help menu, the manual, and the glossary's tooltips."""
