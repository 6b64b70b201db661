"""Stage 2: formats that say what they are, put into plain tables by their own rules."""
