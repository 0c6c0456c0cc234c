"""M/M/1 at load 0.8 in Ciw. Usage: in_ciw.py END_TIME. Prints the mean wait."""

import statistics
import sys

import ciw

ciw.seed(1)
network = ciw.create_network(
    arrival_distributions=[ciw.dists.Exponential(0.8)],
    service_distributions=[ciw.dists.Exponential(1.0)],
    number_of_servers=[1],
)
simulation = ciw.Simulation(network)
simulation.simulate_until_max_time(float(sys.argv[1]))
print(statistics.fmean(record.waiting_time for record in simulation.get_all_records()))
