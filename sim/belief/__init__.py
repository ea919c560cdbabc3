"""Reading the table: hidden cards, sampled to fit all that one player has seen."""
