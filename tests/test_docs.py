"""Every example in the README and the manual runs, page by page, in an empty folder.

A `pycon` block is a doctest. In a `console` block each `$` line is run, and the lines after it, if any, must
match its output, with `...` for anything. A block with a title is saved as that file, and any other
`python` block is run.
"""

import doctest
import re
from pathlib import Path

import pytest
from support import run_in_shell

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("proofs/*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def run_console(text):
    for command, expected in COMMAND.findall(text):
        status, out, err = run_in_shell(command.replace("\\\n", ""))  # cmd.exe continues no line with `\`
        shows_a_refusal = "2>&1" in command and expected.startswith("symtrek: ")
        assert status in (0, 1, 3) or (status == 2 and shows_a_refusal), f"{command}\n{err}"
        # A counterexample is shown or written, whereas cmd.exe gives status 1 also for an unknown program.
        assert status != 1 or out or "-o" in command.split(), f"{command}\n{err}"
        assert "Traceback" not in err, f"{command}\n{err}"
        matches = doctest.OutputChecker().check_output(expected.rstrip(), out.rstrip(), doctest.ELLIPSIS)
        assert matches or not expected.strip(), f"{command}\n{out}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    scope = {"__name__": "__main__"}
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "console":
            run_console(text)
        elif language == "python":
            exec(text, scope)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, scope, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
            scope = test.globs


def without_blocks(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """GitHub names a heading by its words in lower case, with no punctuation and with hyphens for spaces."""
    headings = re.findall(r"^#+ (.*)", without_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", without_blocks(page))
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links]
    assert [path.name for path, _ in targets if not path.exists()] == []
    assert [(path.name, anchor) for path, anchor in targets if anchor and anchor not in anchors(path)] == []


def test_the_readme_lists_every_page():
    contents = (ROOT / "README.md").read_text(encoding="utf-8").partition("## The manual")[2]
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in contents] == []
