"""How far a reading strains the text. The doubts of a reading's parts add up."""

NONE = 0
# The text mixes two styles. Taken only if the likelier reading has the wrong number of cards.
UNLIKELY = 1
# Taken only if the text cannot be read otherwise, whatever the number of cards.
STRAINED = 10_000
