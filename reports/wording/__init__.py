"""How runs, rules and lists are put into words."""
