"""Laravel's object mapper."""
