"""WSF_EXCHANGE_PROCESSOR: the negotiated transfer of goods and services."""
