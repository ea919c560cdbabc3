"""Score sheets, and who pays whom."""
