"""Any model's posterior, given that the path stays out of a barrier.

Only the model's free draws are used, so one method serves every model.

    course.py     the times at which paths are held, a map for them, and the fixes that contradict the barrier
    ensemble.py   draws given the barrier, by the steps of the next two
    splicing.py   Gibbs and elliptical slice moves on windows of a path
    detours.py    a first way round, where no free draw finds one
    filling.py    draws at other times, the lengths of their ways round, and the best path
"""
