"""What every room uses: errors, enums, structs, and reading what users write."""
