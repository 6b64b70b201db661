"""Numerical primitives that several subjects share: arrays in, arrays out."""
