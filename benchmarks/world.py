"""Many moving platforms: fuel requests among providers, and sensors. Ten times the size, each."""

import argparse
import math
import random
import tempfile
from pathlib import Path

from harness import PRODUCT, announce_build, measure, report

TYPES = """
platform_type PROVIDER WSF_PLATFORM
   mover WSF_GROUND_MOVER end_mover
   processor x WSF_EXCHANGE_PROCESSOR
      container tank commodity FUEL quantity 1e9 end_commodity initial_quantity 1e9 end_container
      transactor hose
         container_name tank  is_offeror  auto_reserve true  rate 50  proximity_limit 15 km
      end_transactor
   end_processor
end_platform_type

platform_type CUSTOMER WSF_PLATFORM
   mover WSF_GROUND_MOVER end_mover
   fuel WSF_FUEL consumption_rate 0.2 kg/sec end_fuel
   processor x WSF_EXCHANGE_PROCESSOR
      container tank commodity FUEL quantity 500 end_commodity initial_quantity 400 end_container
      transactor probe
         container_name tank  is_requestor  exclusive_hook_to_fuel  auto_request true
      end_transactor
   end_processor
end_platform_type

platform_type TARGET WSF_PLATFORM mover WSF_GROUND_MOVER end_mover end_platform_type

platform_type WATCHER TARGET
   sensor eye WSF_GEOMETRIC_SENSOR
      on  frame_time 60 sec  maximum_range 5 km  internal_link sink
   end_sensor
   processor sink WSF_SCRIPT_PROCESSOR end_processor
end_platform_type
end_time 1 hr
"""
PLATFORMS_PER_SQUARE_DEGREE = 2500


def scenario(counts):
    """Each platform shuttles between two random places. The density is the same at any size."""
    chance = random.Random(1)
    side = math.sqrt(sum(counts.values()) / PLATFORMS_PER_SQUARE_DEGREE)
    lines = [TYPES]
    for type, count in counts.items():
        for number in range(count):
            north, east = chance.uniform(1, 1 + side), chance.uniform(1, 1 + side)
            there = (
                f"{north + chance.uniform(-0.1, 0.1):.5f}n {east + chance.uniform(-0.1, 0.1):.5f}e"
            )
            asks = f"edit processor x update_interval {chance.randrange(300, 600)} s end_processor"
            speed = chance.randrange(5, 25)
            lines.append(
                f"platform {type.lower()}{number} {type} {asks if type == 'CUSTOMER' else ''}\n"
                f"  route label a position {north:.5f}n {east:.5f}e speed {speed} m/s\n"
                f"        position {there} goto a end_route end_platform"
            )
    return "\n".join(lines)


def compare(title, counts, folder):
    runs = []
    for share in (10, 1):
        path = Path(folder, "world.txt")
        path.write_text(scenario({type: max(1, count // share) for type, count in counts.items()}))
        runs.append(measure([*PRODUCT, "run", path, "--quiet"], repeats=2 if share > 1 else 1))
    small, large = runs
    platforms = sum(counts.values())
    report(f"{title}: one simulated hour", large.seconds, "s")
    report("  time for ten times the platforms", large.seconds / small.seconds, "x", at_most=15)
    growth = (large.peak_megabytes - small.peak_megabytes) * 1000 / (0.9 * platforms)
    report("  memory for each further platform", growth, "KB", at_most=20)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    size = round(10_000 * parser.parse_args().scale)
    announce_build()
    with tempfile.TemporaryDirectory() as folder:
        fuel = {"CUSTOMER": size, "PROVIDER": size // 50}
        compare(f"{size:,} moving customers, {size // 50} providers", fuel, folder)
        watch = {"TARGET": size - size // 10, "WATCHER": size // 10}
        compare(f"{size // 10:,} sensors among {size:,} platforms", watch, folder)


if __name__ == "__main__":
    main()
