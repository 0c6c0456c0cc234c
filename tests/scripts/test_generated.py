"""Random programs against an evaluator that shares nothing with the compiler."""

import math
import operator
import random
from fractions import Fraction

import pytest
from scripts.programs import failure, once, printed

LEAST, MOST = -(2**63), 2**63 - 1
INTS = [0, 1, 2, 3, 7, 100, 2**30, 2**31 + 1, 2**53 + 1, 2**62, MOST]
DOUBLES = [0.0, 0.5, 2.25, 1e10, 1e200]
COMPARISONS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
PRECEDENCE = {"||": 1, "&&": 2, "==": 3, "!=": 3, "<": 4, ">=": 4, "+": 5, "-": 5}
PRECEDENCE |= {"*": 6, "/": 6, "%": 6}
ATOM = 9


class Stop(Exception):
    pass


def in_range(value):
    if not (math.isfinite(value) if isinstance(value, float) else LEAST <= value <= MOST):
        raise Stop
    return value


def calculate(symbol, a, b):
    if float in (type(a), type(b)):
        a, b = float(a), float(b)
    if symbol in COMPARISONS:
        return COMPARISONS[symbol](a, b)
    if symbol in "+-*":
        return in_range({"+": a + b, "-": a - b, "*": a * b}[symbol])
    if b == 0:
        raise Stop
    if isinstance(a, float):
        return in_range(a / b if symbol == "/" else math.fmod(a, b))
    whole = math.trunc(Fraction(a, b))
    return in_range(whole if symbol == "/" else a - whole * b)


class Generator:
    """An expression is its text, its precedence, and a function of the variables."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def make(self, kind, depth):
        if kind is bool:
            return self.truth(depth)
        forms = [self.arithmetic] * 5 + [self.negation, self.cast, self.choice, self.greater]
        forms += [self.assignment]
        is_leaf = depth <= 0 or self.random.random() < 0.15
        return self.leaf(kind) if is_leaf else self.random.choice(forms)(kind, depth - 1)

    def operand(self, kind, depth, least):
        text, precedence, value = self.make(kind, depth)
        return text if precedence >= least else f"({text})", value

    def leaf(self, kind):
        if self.random.random() < 0.5:
            name = self.random.choice(["a", "i", "i", "shared", "list[1]"]) if kind is int else "x"
            return name, ATOM, lambda state: state[name]
        pool = INTS if kind is int else DOUBLES
        value = self.random.choice(pool[: self.random.choice([4, 4, None])])
        return repr(value), ATOM, lambda _: value

    def binary(self, symbol, kinds, depth):
        level = PRECEDENCE[symbol]
        (a, left), (b, right) = (self.operand(k, depth, level + n) for n, k in enumerate(kinds))
        value = {
            "&&": lambda state: left(state) and right(state),
            "||": lambda state: left(state) or right(state),
        }.get(symbol, lambda state: calculate(symbol, left(state), right(state)))
        return f"{a} {symbol} {b}", level, value

    def arithmetic(self, kind, depth):
        kinds = self.random.sample([kind, self.random.choice([int, kind])], 2)
        return self.binary(self.random.choice("+-*/%"), kinds, depth)

    def truth(self, depth):
        if depth > 0 and self.random.random() < 0.4:
            return self.binary(self.random.choice(["&&", "||"]), [bool, bool], depth - 1)
        kinds = self.random.choices([int, float], k=2)
        return self.binary(self.random.choice(list(COMPARISONS)), kinds, depth - 1)

    def negation(self, kind, depth):
        text, value = self.operand(kind, depth, 7)
        return f"- {text}", 7, lambda state: in_range(-value(state))

    def cast(self, kind, depth):
        text, value = self.operand(float if kind is int else int, depth, 7)
        name = "int" if kind is int else "double"
        return f"({name}){text}", 7, lambda state: in_range(kind(value(state)))

    def choice(self, kind, depth):
        (c, test), (a, yes), (b, no) = (self.operand(k, depth, 1) for k in (bool, kind, kind))
        return f"{c} ? {a} : {b}", 0, lambda state: yes(state) if test(state) else no(state)

    def greater(self, kind, depth):
        (a, left), (b, right) = (self.operand(kind, depth, 0) for _ in range(2))
        return f"MATH.Max({a}, {b})", ATOM, lambda state: max(left(state), right(state))

    def assignment(self, kind, depth):
        name = self.random.choice(["a", "shared", "list[1]"]) if kind is int else "x"
        symbol = self.random.choice("+-*/")
        text, change = self.operand(self.random.choice([int, int, float]), depth, 0)

        def value(state):
            state[name] = in_range(kind(calculate(symbol, state[name], change(state))))
            return state[name]

        return f"{name} {symbol}= {text}", -1, value


def shown(value):
    return f"{value + 0.0:.12g}" if isinstance(value, float) else str(value).lower()


@pytest.mark.parametrize("batch", range(10))
def test_generated_programs(batch):
    before = "script_variables int shared = -9; end_script_variables"
    for seed in range(batch * 60, batch * 60 + 60):
        generator = Generator(seed)
        kind = generator.random.choice([int, int, float, bool])
        statement, _, act = generator.assignment(generator.random.choice([int, float]), 1)
        text, _, value = generator.make(kind, 4)
        start, stop = generator.random.choice([(0, 3), (-2, 2), (2, -2), (MOST - 2, MOST)])
        step = 1 if start < stop else -1
        head = (
            f"int i = {start}; i {'<' if step > 0 else '>'} {stop}; i{'++' if step > 0 else '--'}"
        )
        result = f"({text}) + 0.0" if kind is float else text  # no `-0`
        code = "int a = 5; double x = -1.5; Array<int> list = {0, 4};"
        code += f"for ({head}) {{ {statement}; writeln({result}); }}"
        state, expected = {"a": 5, "x": -1.5, "shared": -9, "list[1]": 4}, []
        try:
            for state["i"] in range(start, stop, step):
                act(state)
                expected.append(shown(value(state)))
        except Stop:
            assert failure(once(code, before)).origin.endswith(":2"), code
        else:
            assert printed(code, before).split() == expected, code
