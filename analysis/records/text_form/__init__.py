"""The text form of a record, to and from the dict of its JSON. docs/record.md defines it."""
