"""Where an animal really went, from noisy GPS and Argos fixes, and how sure we are."""

import lazy_loader

# The names are those of __init__.pyi. Each is imported on first use, so that the command starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
