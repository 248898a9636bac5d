"""A run, as the library, the command and the workflow all make it.

    Plan → a Job for each animal → fit it, and ask its posterior → Results → ask the study → write

A job holds all that its result depends on. So jobs can run in any order, on any number of cores, and the
workflow can cache each under a digest of its content. The command and the workflow know their questions
beforehand, and put them as each animal is fitted. A `Fit` keeps the posteriors, and puts them when called.
"""
