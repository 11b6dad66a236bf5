import os
import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

pytest.register_assert_rewrite("harness")
from harness import run  # noqa: E402

NOT_FOR_INSTALLING = re.compile(r"\.\./shared|sanitize|extended attributes")


def fail_skip_in_ci(report: Any) -> None:
    """CI must have all that can be installed, or it would pass on tests that it never ran."""
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if not NOT_FOR_INSTALLING.search(reason):
            report.outcome, report.longrepr = "failed", f"{reason}; with CI=true that is a failure"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport() -> Generator[None, Any, None]:
    fail_skip_in_ci((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report() -> Generator[None, Any, None]:
    fail_skip_in_ci((yield).get_result())


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / ".home"))


@pytest.fixture(scope="session")
def german(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    """The environment of a locale with a decimal comma."""
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("not installed: locales")
    folder = tmp_path_factory.mktemp("locales")
    run("localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8")
    settings = {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}
    assert run("locale", "decimal_point", env=settings).out == ",\n"
    return settings
