"""Bots at the table: dealing, the deal loop, and the jobs that Python runs."""
