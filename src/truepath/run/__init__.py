"""What a user calls: the library's functions, the command line and the workflow."""
