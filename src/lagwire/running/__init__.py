"""Runs chunks of targets on threads or a cluster, for any method."""
