import pytest
from support import problems


@pytest.fixture
def warned():
    """Gives the warnings on a text, having checked that just the lines marked `# !` have one."""

    def check(text, code=None, word="", **options):
        assert problems(text, **options) == []
        found = [
            each for each in problems(text, "warning", **options) if each["code"] != "left-out"
        ]
        marked = [n for n, line in enumerate(text.splitlines(), 1) if "# !" in line] if code else []
        assert [(each["line"], each["code"]) for each in found] == [(n, code) for n in marked]
        assert marked or not code
        assert all(word in each["message"] and each["help"] for each in found)
        return " ".join(f"{each['message']} {each['help']}" for each in found)

    return check
