"""The manual's links must hold in a checkout, and in an installation, which has no sources."""

import re
import unittest

from layout_test import ROOT

INSTALLED = ("LICENSE", "README.md", "benchmarks/problems", "docs", "examples", "python")
CODE = re.compile(r"^```.*?^```|`[^`\n]*`", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


def anchors_of(page):
    headings = HEADING.findall(page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def holds(page, path, anchor):
    target = (page.parent / path).resolve() if path else page
    is_installed = any(target.is_relative_to(ROOT / each) for each in INSTALLED)
    return is_installed and target.exists() and (not anchor or anchor in anchors_of(target))


class Links(unittest.TestCase):
    def test_each_leads_to_an_installed_file_and_its_heading(self):
        links = [
            (page, *link)
            for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
            for link in LINK.findall(CODE.sub("code", page.read_text()))
        ]
        self.assertGreater(len(links), 100)
        self.assertEqual([link for link in links if not holds(*link)], [])

    def test_a_broken_one_is_found(self):
        page = ROOT / "docs/README.md"
        for link in [("absent.md", ""), ("../CMakeLists.txt", ""), ("search.md", "absent")]:
            self.assertFalse(holds(page, *link), link)


if __name__ == "__main__":
    unittest.main()
