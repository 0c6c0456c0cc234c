"""Files as text with positions, and the diagnostics that point into them."""
