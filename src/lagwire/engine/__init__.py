"""What every method runs on: its job, its record, and threads or a cluster."""
