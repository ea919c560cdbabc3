"""`dragulji study`: a table in the browser, to ask, play and practise.

The page in `static/` draws what it is sent and knows no rule. `web/` serves it, and the other
packages answer its requests, as plain functions from a `Desk` and an `ApiRequest` to JSON.
"""
