"""Results that tell of a warrior's code or conduct. Only the gate builds them."""
