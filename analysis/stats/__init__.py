"""The one statistics core: every interval is made here."""
