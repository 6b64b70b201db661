"""`posterior` on 0/1 data."""
