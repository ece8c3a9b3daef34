"""page.py: profiles a program whose names and text look like HTML, and checks the page."""

import json
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

MARKUP = "</script><!-- <img src=x> </pre></noscript> {{style.css}} &amp;"
LINES = [
    "template <class T> struct b {};",
    "template <class T> __global__ void img(int *out) {",
    f"  out[threadIdx.x] = 1; // {MARKUP} größe",
    "}",
    "int main() { int *out; cudaMalloc(&out, 128); img<b<int>><<<1, 32>>>(out); cudaFree(out); }",
]
source = Path("a <b> é.cu")
source.write_bytes("\r\n".join(LINES).encode("utf-8-sig"))
subprocess.run(["vxcc", "-lineinfo", source, "-o", "app"], check=True)
subprocess.run(["vxprof", "--html", "page.html", "./app", MARKUP], check=True)


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), {}

    def handle_starttag(self, tag, attributes):
        self.tags.append(dict(attributes).get("id", tag))
        self.attributes |= dict(attributes).keys()

    def handle_data(self, text):
        if text.strip() and self.tags:
            self.texts[self.tags[-1]] = self.texts.get(self.tags[-1], "") + text


page = Page()
page.feed(Path("page.html").read_text(encoding="utf-8"))
assert " ".join(page.tags) == (
    "html head meta meta meta title style body header h1 command theme main noscript pre "
    "tooltip data script"
), page.tags
assert page.texts["command"] == f"./app {MARKUP}"
assert "img<b<int>>" in page.texts["pre"]

assert "<" not in page.texts["data"]
data = json.loads(page.texts["data"])
assert [kernel["name"] for kernel in data["profile"]["kernels"]] == ["img<b<int>>"]
assert [(file["name"], file["text"]) for file in data["sources"]] == [
    (source.name, "\n".join(LINES))
]

# It loads nothing, and its scripts never parse text as HTML or as code.
assert not page.attributes & {"src", "href"}
assert not re.search(r"url\(|@import", page.texts["style"])
assert not re.search(r"HTML\s*[=(]|document\.write|eval\(|fetch\(|https?:", page.texts["script"])
