"""Going over a deal that was played: each decision priced, and luck set apart."""
