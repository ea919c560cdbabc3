"""This package asks a policy for one move, rates every move, and values the cards that may come."""
