"""Keeps private names apart in sources that a unity build may join.

Which sources it joins shifts with every new file, so a clash would fail an unrelated change.
"""

import unittest
from collections import defaultdict

from layout_test import LAYERS, ROOT

from tools.tidy import private_names


def clashes(texts):
    """Of sources by their names."""
    owners = defaultdict(list)
    for source, text in texts.items():
        for name in private_names(text):
            owners[name].append(source)
    return {name: sources for name, sources in owners.items() if len(sources) > 1}


class PrivateNames(unittest.TestCase):
    def test_each_is_defined_once_in_its_folder(self):
        for folder in sorted(LAYERS | {"cli"}):
            with self.subTest(folder):
                texts = {str(file): file.read_text() for file in (ROOT / folder).rglob("*.cpp")}
                self.assertTrue(texts)
                self.assertEqual(clashes(texts), {})

    def test_a_planted_clash_is_found(self):
        for definition in ["constexpr int twin = 1;", "const Seconds twin{1};", "struct twin {};"]:
            with self.subTest(definition):
                text = f"namespace outer {{\nnamespace {{\n{definition}\n}}  // namespace\n}}\n"
                self.assertEqual(clashes({"a": text, "b": text}), {"outer::twin": ["a", "b"]})


if __name__ == "__main__":
    unittest.main()
