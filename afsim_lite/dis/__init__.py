"""Real time, and exchanges with other simulations over DIS (IEEE 1278.1)."""
