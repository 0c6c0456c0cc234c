"""What `show` prints: platforms as they end up, and the links between them."""
