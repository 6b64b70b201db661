"""Discretisation, entropies and compiled kernels: arrays in, arrays out."""
