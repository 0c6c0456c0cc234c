"""Queues against their formulas. Messages arrive once a second on average, for 100,000 s.

At these loads a mean wait then has a standard error of about 2%, and a utilization or a share
of lost messages one of 0.5% to 1%. The tolerances are about three standard errors.
"""

import math

import pytest
from models.sketches import platform, processor, run, values

WAIT_TOLERANCE = 0.06
SHARE_TOLERANCE = 0.025


def station(servers, service, method="first_in_first_out"):
    source = processor("in", "LITE_MESSAGE_SOURCE", "interval exponential 1 sec internal_link s")
    settings = f"number_of_servers {servers} queuing_method {method} time_distribution {service}"
    queue = processor("s", "WSF_DELAY_PROCESSOR", settings)
    return run(platform("p", source, queue), warmup=500, end_time=100_500)


def erlang_b(servers, load):
    terms = [load**n / math.factorial(n) for n in range(servers + 1)]
    return terms[-1] / sum(terms)


@pytest.mark.parametrize(("servers", "mean"), [(1, 0.6), (3, 1.8)], ids=["M/M/1", "M/M/3"])
def test_exponential_service_follows_erlang_c(servers, mean):
    result = station(servers, f"exponential mean_time {mean} sec")
    lost = erlang_b(servers, mean)
    waits = lost / (1 - mean / servers * (1 - lost))
    scale = mean / (servers - mean)
    # By Little's law, at one arrival a second the mean queue equals the mean wait.
    expected = [waits * scale, waits * scale, scale * math.log(waits / 0.05)]
    assert values(result, "p.s", "wait_mean queue_mean wait_p95") == pytest.approx(
        expected, WAIT_TOLERANCE
    )
    assert result.metrics["p.s.utilization"] == pytest.approx(mean / servers, SHARE_TOLERANCE)


@pytest.mark.parametrize(
    ("service", "variance", "method"),
    [
        ("constant time 0.6 sec", 0, "first_in_first_out"),
        ("uniform minimum_time 0 sec maximum_time 1.2 sec", 0.12, "last_in_first_out"),
        ("gaussian mean_time 0.6 sec sigma_time 0.15 sec", 0.0225, "priority"),
        ("log_normal mean_time 0.6 sec sigma_time 0.5 sec", 0.25, "first_in_first_out"),
    ],
    ids=["M/D/1", "M/G/1 uniform", "M/G/1 gaussian", "M/G/1 log-normal"],
)
def test_one_server_follows_pollaczek_khinchine(service, variance, method):
    result = station(1, service, method)
    wait = (variance + 0.6**2) / (2 * (1 - 0.6))
    measured = values(result, "p.s", "wait_mean WSF_MESSAGE.latency_mean")
    assert measured == pytest.approx([wait, wait + 0.6], WAIT_TOLERANCE)


@pytest.mark.parametrize(
    "service", ["constant time 4 sec", "log_normal mean_time 4 sec sigma_time 4 sec"]
)
def test_losses_follow_erlang_b_whatever_the_service_time(service):
    received, discarded, busy = values(
        station(4, service, "none"), "p.s", "received discarded busy_mean"
    )
    lost = erlang_b(4, 4)
    assert [discarded / received, busy] == pytest.approx([lost, 4 * (1 - lost)], SHARE_TOLERANCE)
