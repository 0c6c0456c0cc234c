"""A trace's exchanges, each as one row."""

from afsim_lite.traces.database import Connection

ENDINGS = ("completed", "cancelled", "failed", "unfinished")

# Only a `CANCEL` ends a request that was withdrawn. A remote requestor has no `part`.
_EXCHANGES = """
    CREATE TEMP TABLE IF NOT EXISTS exchanges AS
    SELECT exchange, min(time) AS asked, min(time) FILTER (step = 'SUPPLIED') AS started,
        max(time) FILTER (step = 'CANCEL' OR step IS NULL) AS ended,
        arg_max(quantity, seq) AS quantity, max(rate) FILTER (step = 'SUPPLIED') AS rate,
        CASE WHEN bool_or(event = 'EXCHANGE_REQUEST_FAILED') THEN 'failed'
            WHEN bool_or(step = 'CANCEL') THEN 'cancelled'
            WHEN bool_or(event = 'EXCHANGE_COMPLETED') THEN 'completed'
            ELSE 'unfinished' END AS ending,
        any_value(reason) AS reason, coalesce(any_value(item), '') AS item,
        coalesce(any_value(requestor), '') AS requestor,
        any_value(part) FILTER (platform = requestor) AS part, any_value(transactor) AS transactor,
        any_value(offeror) AS offeror, any_value(offeror_part) AS offeror_part,
        any_value(offeror_transactor) AS offeror_transactor
    FROM events
    WHERE step IN ('REQUESTED', 'SUPPLIED', 'CANCEL')
        OR event IN ('EXCHANGE_COMPLETED', 'EXCHANGE_REQUEST_FAILED')
    GROUP BY exchange
"""


def gather_exchanges(connection: Connection) -> None:
    """Makes the table `exchanges`. `started` and `ended` are null where that has not happened.

    `quantity` is the latest word on it: what was asked for, then agreed, then moved.
    """
    connection.execute(_EXCHANGES)
