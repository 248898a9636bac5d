"""The 95% points of the normal and χ² laws, written out because scipy.stats is slow to import."""

Z_95 = 1.959963984540054
# By the degrees of freedom.
CHI_SQUARED_95 = {1: 3.841458820694124, 2: 5.991464547107979}
