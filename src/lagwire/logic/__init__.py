"""On/off states and rules: binarising, transitions, fitting rules, and their accuracy."""
