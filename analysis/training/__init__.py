"""Training the learnt player and the evaluator."""
