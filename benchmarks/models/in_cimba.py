"""M/M/1 at load 0.8 in cimba. Usage: in_cimba.py END_TIME.

Prints the mean wait, by Little's law, and the seconds that the run took once it was compiled.
"""

import sys
import time

import cimba


class Station(cimba.Model):
    gaps: cimba.Input[float] = cimba.inputs.dist.exponential(mean=1.25)
    work: cimba.Input[float] = cimba.inputs.dist.exponential(mean=1.0)
    line: cimba.Container
    wait: cimba.Output[float]

    @cimba.process
    def source(self):
        while True:
            cimba.hold(self.gaps.next())
            self.line.put(1)

    @cimba.process
    def serve(self):
        while True:
            self.line.get(1)
            cimba.hold(self.work.next())

    @cimba.on_end
    def conclude(self):
        self.wait = self.line.mean_level() * 1.25


def mean_wait(duration):
    station = Station()
    window = cimba.Window(warmup=0, duration=duration)
    results = cimba.Experiment(station, replications=1, window=window, seed=1).run()
    return float(results[station].wait.values.mean())


mean_wait(10)
began = time.perf_counter()
print(mean_wait(float(sys.argv[1])), time.perf_counter() - began)
