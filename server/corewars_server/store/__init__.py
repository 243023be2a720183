"""What the arena remembers. Functions here take a session and run inside its transaction."""
