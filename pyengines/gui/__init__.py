"""The desktop app. Only `pyengines gui` imports it."""
