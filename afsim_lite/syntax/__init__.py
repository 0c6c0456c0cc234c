"""Text to syntax trees, by the grammars. What a command means is for the builder to say."""
