"""What a piece of text means: a number, a time, the job of a column, or a sample's labels."""
