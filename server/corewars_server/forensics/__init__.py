"""What is worked out by playing a match again. Nothing here is redacted: the gate does that."""
