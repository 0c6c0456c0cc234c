import csv

import pytest

QUEUE = """
$define SERVERS 1
$define SERVICE 0.5
platform desk WSF_PLATFORM
   add processor calls LITE_MESSAGE_SOURCE
      interval exponential 1 sec  message_type CALL  internal_link staff
   end_processor
   add processor staff WSF_DELAY_PROCESSOR
      number_of_servers $<SERVERS>$
      time_distribution exponential mean_time $<SERVICE>$ sec
   end_processor
end_platform
end_time 200 sec
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Saves a file in an empty working directory. By default it is an M/M/1 queue at load 0.5."""
    monkeypatch.chdir(tmp_path)

    def save(text=QUEUE, name="queue.txt", more=""):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + more, encoding="utf-8")
        return name

    return save


@pytest.fixture
def read_csv():
    def read(path):
        with open(path, encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))

    return read
