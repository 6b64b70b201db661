"""`posterior` on continuous data."""
