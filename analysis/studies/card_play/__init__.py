"""The study of card play: what each rule of thumb is worth, examples, and what pick-ups tell."""
