"""Tasks turn choices into cells of the preference's line."""
