"""Where an animal really went, from noisy GPS and Argos fixes, and how sure we are."""
