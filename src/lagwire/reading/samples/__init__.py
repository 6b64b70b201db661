"""Stage 3: from a table to samples, each with its values, its time and its labels."""
