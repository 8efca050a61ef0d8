"""Which tests reach a definition, and the commands that run them."""
