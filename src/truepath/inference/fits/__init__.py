"""One animal's fit, by each method. The tables and figures see only `TrackFit`."""
