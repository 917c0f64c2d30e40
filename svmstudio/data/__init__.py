"""Tables: reading, editing, preparing and generating them."""
