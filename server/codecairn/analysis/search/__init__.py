"""Finding definitions: by name, by plain words, and failing those by the text around them."""
