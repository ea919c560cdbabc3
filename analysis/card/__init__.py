"""The pass/keep card to take to the table."""
