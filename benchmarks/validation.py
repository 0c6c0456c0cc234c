"""How long `validate` takes: to start, beside a bare parser, and as its input grows."""

import argparse
import tempfile
from pathlib import Path

from harness import PRODUCT, PYTHON, announce_build, measure, report

SMALL = Path(__file__).parent.parent / "scenarios" / "air_refuelling.txt"
LINES = 100_000

# Every name and number differs, so that nothing is read or checked once for many.
UNIT = """\
platform_type TYPE_{n} WSF_PLATFORM
   side blue
   comm radio WSF_COMM_TRANSCEIVER
      network_name net_{n}
      internal_link hold
   end_comm
   processor hold WSF_DELAY_PROCESSOR
      number_of_servers {servers}
      queuing_method priority
      time_distribution constant time {n}.5 sec
   end_processor
end_platform_type
platform unit_{n} TYPE_{n}
   position {latitude:.4f}n {longitude:.4f}e
   altitude {n} ft
   category group_{n}
   edit processor hold
      queue_limit {n}
   end_processor
end_platform
"""

# The same text as a grammar of its own, parsed into a tree by Lark's quickest parser.
BARE_PARSE = r'''
import sys
from lark import Lark

GRAMMAR = r"""
start: (platform_type | platform)*
platform_type: "platform_type" WORD WORD _in_platform* "end_platform_type"
platform: "platform" WORD WORD _in_platform* "end_platform"
_in_platform: side | category | position | altitude | comm | processor | edit
side: "side" WORD
category: "category" WORD
position: "position" WORD WORD
altitude: "altitude" quantity
comm: "comm" WORD WORD (network | link)* "end_comm"
network: "network_name" WORD
link: "internal_link" WORD
processor: "processor" WORD WORD _in_processor* "end_processor"
edit: "edit" "processor" WORD _in_processor* "end_processor"
_in_processor: servers | method | limit | distribution
servers: "number_of_servers" NUMBER
method: "queuing_method" WORD
limit: "queue_limit" NUMBER
distribution: "time_distribution" "constant" "time" quantity
quantity: NUMBER WORD
WORD: /\S+/
NUMBER: /[0-9.]+/
%ignore /\s+/
"""
Lark(GRAMMAR, parser="lalr").parse(open(sys.argv[1]).read())
'''


def scenario(lines):
    return "".join(
        UNIT.format(n=n, servers=n % 7 + 1, latitude=n / 1000 % 80, longitude=n / 700 % 170)
        for n in range(1, lines // UNIT.count("\n") + 1)
    )


def seconds(command, repeats):
    return measure(command, repeats).cpu_seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    lines = int(LINES * parser.parse_args().scale)
    announce_build()

    validate = [*PRODUCT, "validate"]
    imports = seconds([*PYTHON, "-c", "import click, lark, rich.console"], 7)
    small = seconds([*validate, SMALL], 7)
    report("validate a small file", small, "s")
    report("  over importing click, lark and rich.console", small / imports, "x", at_most=2.5)

    with tempfile.TemporaryDirectory() as folder:
        tenth, whole = Path(folder, "tenth.txt"), Path(folder, "whole.txt")
        tenth.write_text(scenario(lines // 10))
        whole.write_text(scenario(lines))
        large = seconds([*validate, whole], 3)
        bare = seconds([*PYTHON, "-c", BARE_PARSE, whole], 3)
        report(f"validate {lines:,} lines", large, "s")
        report("  over a bare Lark parse of them", large / bare, "x", at_most=2.5)
        growth = large / seconds([*validate, tenth], 3)
        report("  over validating a tenth of them", growth, "x", at_most=12)


if __name__ == "__main__":
    main()
