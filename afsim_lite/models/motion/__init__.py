"""How platforms move: courses, routes, movers, and when two paths meet or part."""
