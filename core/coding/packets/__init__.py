"""The forms in which a block leaves a study."""
