"""The server: its sockets, its guard, its routes and its streams."""
