"""`python -m vm_sim`."""

from vm_sim.cli import main

if __name__ == "__main__":
    main()
