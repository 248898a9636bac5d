"""Questions put to a posterior."""
