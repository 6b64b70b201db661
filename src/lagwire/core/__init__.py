"""The immutable types that everything else passes around."""
