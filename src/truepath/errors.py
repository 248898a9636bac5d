"""The errors that a user can cause, and so can mend."""

NO_PROFILE = "Profiles need a maximum-likelihood fit of a Gaussian model, such as ctcrw."


class InputError(ValueError):
    """Something given to truepath cannot be used. The message names the cause and the remedy."""


class TrackError(InputError):
    """One animal cannot be fitted as asked. The other animals are not affected."""
