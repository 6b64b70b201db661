"""MIDER and the information methods that its paper compares with."""
