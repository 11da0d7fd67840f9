"""The minimal functional dependencies of the outcome, with Desbordante: PATH ALGORITHM."""

import sys

import desbordante

algorithm = getattr(desbordante.fd.algorithms, sys.argv[2])()
algorithm.load_data(table=(sys.argv[1], ",", True))
algorithm.execute()
print(sum(str(dependency).endswith("outcome") for dependency in algorithm.get_fds()))
