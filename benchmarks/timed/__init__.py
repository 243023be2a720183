"""The features that features.py times, and the means of reaching them."""
