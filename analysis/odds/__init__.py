"""The odds of each meld are found here: exactly after blind draws, and in play."""
