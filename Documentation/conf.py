# SPDX-License-Identifier: GPL-2.0-only
"""Sphinx settings, and as much of the kernel's kernel-doc directive as this manual uses."""

import pathlib
import re

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.statemachine import StringList
from sphinx.util.docutils import SphinxDirective, switch_source_input

TOP = pathlib.Path(__file__).resolve().parent.parent

project = "soekris"
author = copyright = "The soekris developers"
version = release = (TOP / "VERSION").read_text().strip()
highlight_language = "none"
html_theme_options = {"page_width": "1100px"}


class KernelDoc(SphinxDirective):
    """Include the DOC: comment that the doc option names, from a file at the top of the tree."""

    required_arguments = 1
    option_spec = {"doc": directives.unchanged_required}

    def run(self):
        path, title = TOP / self.arguments[0], self.options["doc"]
        self.env.note_dependency(str(path))
        pattern = rf"^ \* DOC: {re.escape(title)}\n(.*?)^ \*/"
        found = re.search(pattern, path.read_text(encoding="utf-8"), re.M | re.S)
        if not found:
            raise self.error(f"{path.name} has no comment 'DOC: {title}'")

        text = re.sub(r"^ \* ?", "", found[1], flags=re.M).expandtabs()
        content, parent = StringList(text.splitlines(), str(path)), nodes.section()
        with switch_source_input(self.state, content):
            self.state.nested_parse(content, 0, parent, match_titles=True)
        return parent.children


def setup(app):
    app.add_directive("kernel-doc", KernelDoc)
