"""An experiment plays several branches on common random numbers, and compares them in pairs."""
