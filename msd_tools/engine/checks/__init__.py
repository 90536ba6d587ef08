"""Finding a project's checks, and running them."""
