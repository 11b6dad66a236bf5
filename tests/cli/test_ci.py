"""CI does not pass on tests that it never ran."""

import shutil
import sys
from pathlib import Path

import pytest
from harness import ROOT, run


@pytest.mark.parametrize(
    ("line", "fails"),
    [
        ("@harness.needs('no-such-program')", True),
        ("pytest.importorskip('no_such_module')", True),
        ("@harness.needs_shared", False),
        ("@pytest.mark.skip('the sanitizers own the allocator')", False),
    ],
)
def test_a_skip_fails_only_in_ci_and_for_what_can_be_installed(line, fails):
    Path("project/tests/cli").mkdir(parents=True)
    for name in ("conftest.py", "harness.py"):
        shutil.copy(ROOT / "tests/cli" / name, "project/tests/cli")
    Path("project/tests/cli/test_one.py").write_text(f"import harness, pytest\n{line}\ndef test(): pass\n")
    at_home, in_ci = (
        run(sys.executable, "-m", "pytest", "project", code=None, env={"CI": ci}) for ci in ("", "true")
    )
    assert "1 skipped" in at_home.out
    assert ("1 skipped" not in in_ci.out, in_ci.code != 0) == (fails, fails)
