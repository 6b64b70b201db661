"""Stage 4: from samples to a `TimeSeries`."""
