"""From a sample to a scorecard, and to the figures that judge it."""
