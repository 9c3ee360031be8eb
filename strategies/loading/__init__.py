"""From a bot's name, file or class to code that the engine can call."""
