"""The benchmark models in SimPy. Usage: in_simpy.py MODEL END_TIME. Prints the model's answer."""

import random
import sys

import simpy

random.seed(1)
env = simpy.Environment()


class Mean:
    total = count = 0


answer = Mean()


def source(store, mean, kind=None):
    while True:
        yield env.timeout(random.expovariate(1 / mean))
        store.put((env.now, kind))


def server(store):
    while True:
        created, _ = yield store.get()
        answer.total += env.now - created
        answer.count += 1
        yield env.timeout(random.expovariate(1.0))


def mm1():
    store = simpy.Store(env)
    env.process(source(store, 1.25))
    env.process(server(store))


def queues():
    for _ in range(1000):
        mm1()


def rules():
    table = [(f"T{number}", 0.05 + 0.1 * number) for number in range(20)]

    def select_and_serve(store):
        while True:
            created, kind = yield store.get()
            answer.total += env.now - created
            answer.count += 1
            for wanted, mean in table:
                if wanted == kind:
                    yield env.timeout(random.expovariate(1 / mean))
                    break

    store = simpy.Store(env)
    for kind, _ in table:
        env.process(source(store, 25, kind))
    env.process(select_and_serve(store))


def chain():
    def radio(store, onward):
        while True:
            message = yield store.get()
            yield env.timeout(1.0)
            if onward is None:
                answer.total += env.now - message[0]
                answer.count += 1
            else:
                onward.put(message)

    stores = [simpy.Store(env) for _ in range(3)]
    env.process(source(stores[0], 1.25))
    for store, onward in zip(stores, [*stores[1:], None], strict=True):
        env.process(radio(store, onward))


def exchanges():
    def transfer(hose, depot, tank):
        with hose.request() as turn:
            yield turn
            yield depot.get(100)
            began = env.now
            yield env.timeout(10) | env.timeout(random.uniform(0, 20))
            moved = min(100, 10 * (env.now - began))
            yield tank.put(moved)
            if moved < 100:
                yield depot.put(100 - moved)
            answer.total += moved
            answer.count += 1

    def customer():
        hose, depot, tank = (
            simpy.Resource(env),
            simpy.Container(env, init=1e12),
            simpy.Container(env),
        )
        while True:
            yield env.timeout(20)
            env.process(transfer(hose, depot, tank))

    for _ in range(10):
        env.process(customer())


{each.__name__: each for each in (mm1, queues, rules, chain, exchanges)}[sys.argv[1]]()
env.run(float(sys.argv[2]))
print(answer.total / answer.count)
