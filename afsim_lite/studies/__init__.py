"""Many runs of a scenario and its variants, and what they say together."""
