"""What networks see and how they are run: traits of a hand, and inference in integers."""
