"""Whether a fit can be trusted: residuals, replicated tracks, rival models, and plain warnings."""
