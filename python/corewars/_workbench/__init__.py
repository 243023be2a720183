"""Tools that tell an author why a warrior loses, and whether a change helped."""
