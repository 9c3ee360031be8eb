"""One game at a time: stepped from Python, played in the terminal, or played by an agent."""
