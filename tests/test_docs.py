"""The YAML in the manual is accepted, and its links lead somewhere."""

import re

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [
    text for page in PAGES for text in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)
]


@pytest.mark.parametrize("text", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_compiles(cli, tmp_path, text):
    (tmp_path / "example.yaml").write_text(text)
    assert cli("gen", "example.yaml", *["--prime", "2^127-1"] * ("ops:" in text)).status == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
