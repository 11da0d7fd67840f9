"""Scorecards: a few rules with whole points, learnt by rule boosting, and the figures that judge them."""
