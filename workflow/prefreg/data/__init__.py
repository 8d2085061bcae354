"""From users' files to the people and outcome rows that a study analyses."""
