"""One game at a time: stepped from Python, or played by an agent."""
