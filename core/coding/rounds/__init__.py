"""Drawing sentences, dealing them to a team, labelling them, and giving feedback."""
