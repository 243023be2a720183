"""Engine work, kept off the event loop."""
