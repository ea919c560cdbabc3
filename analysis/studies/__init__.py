"""Tables that answer one question of strategy each."""
