"""Brings the Python client's generated messages up to date before any test imports them."""

import generate_messages

generate_messages.generate()
