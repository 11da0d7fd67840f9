"""From profiles to coded objects: reading, cleaning, and the samples that are counted."""
