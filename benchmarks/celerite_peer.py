# /// script
# requires-python = "==3.14.*"
# dependencies = ["celerite2>=0.3.3", "scipy"]
# ///
"""celerite2's side of peers.py. It has no build for Python 3.15, so it runs in an environment of its own.

It reads pickled jobs, and writes each one's answer and processor time.
"""

import pickle
import sys
import time

import celerite2
import numpy as np
from scipy.optimize import minimize


def likelihood(times, axes, sigma, tau, length):
    # At this amplitude the velocity diffuses at the rate sigma², as it does in irw and ctcrw.
    amplitude = sigma * (length / np.sqrt(3)) ** 1.5 / 2
    process = celerite2.GaussianProcess(
        celerite2.terms.Matern32Term(sigma=amplitude, rho=length, eps=0.1 / length)
    )
    process.compute(times, diag=tau**2, check_sorted=False, quiet=True)
    return sum(process.log_likelihood(axis) for axis in axes)


def fit(times, axes, start, *held):
    def loss(logs):
        return -likelihood(times, axes, *np.exp(logs), *held) / len(times)

    # Under scipy's defaults it takes three times the evaluations, or strays to where its factorisation fails.
    bounds, options = np.log(start)[:, None] + [-2, 2], {"eps": 1e-5, "ftol": 1e-8}
    return np.exp(minimize(loss, np.log(start), method="L-BFGS-B", bounds=bounds, options=options).x)


if __name__ == "__main__":
    while sys.stdin.buffer.peek(1):
        name, arguments = pickle.load(sys.stdin.buffer)
        began = time.process_time()
        answer = {"likelihood": likelihood, "fit": fit}[name](*arguments)
        pickle.dump((answer, time.process_time() - began), sys.stdout.buffer)
        sys.stdout.flush()
