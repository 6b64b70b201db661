"""MIBNI and the Boolean methods that its paper compares with."""
