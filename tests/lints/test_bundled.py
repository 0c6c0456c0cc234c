import pytest
from support import SCENARIOS

from afsim_lite.builder.loading import Options, check
from afsim_lite.text.codes import NOTE
from afsim_lite.text.render import as_text


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_a_bundled_scenario_has_no_warning(path):
    diagnostics = check([str(path)], Options()).diagnostics
    assert [as_text(each) for each in diagnostics if each.severity != NOTE] == []
