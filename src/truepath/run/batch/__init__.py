"""A whole run, from files to a folder of tables, as the command line and the workflow make it.

    settings → plan → a job for each animal, in workers → results → outputs → folder

A job holds all that its result depends on. So jobs can run in any order, on any number of cores, and the
workflow can cache each under a digest of its content.
"""
