"""A small sound Kattis package, and the ways to change it. The problem is to add two numbers.

An interactor sends the same line and reads the same answer, so one submission suits every style.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

LEGACY, MODERN = "legacy", "2025-09"
# problemtools knows the newer version only by its draft's name, and with the legacy group files.
# It also looks for the output validator one folder further down.
DRAFT = "2023-07-draft"
PLAIN, CHECKED, INTERACTIVE = "plain", "checked", "interactive"

ADD = "print(a + b)"
# One secret test of every package has a == 7.
ON_ONE_TEST = "if a == 7: {}\nelse: print(a + b)"
SCRIPT = "INT(1, 99) SPACE INT(1, 99) NEWLINE\n"
VALIDATOR = """import sys
text = sys.stdin.buffer.read()
most = int(sys.argv[-1]) if sys.argv[1:] else 99
try:
    a, b = map(int, text.split())
except ValueError:
    sys.exit(43)
sys.exit(42 if text == b"%d %d\\n" % (a, b) and 0 < a <= most and 0 < b <= most else 43)
"""
JUDGE = """import sys
a, b = map(int, open(sys.argv[1], encoding="utf-8-sig").read().split()[:2])
answer = open(sys.argv[2], "rb").read().split()
def tell(name, text):
    with open(sys.argv[3] + "/" + name, "w") as file: file.write(text)
{talk}
right = said == answer
{body}
sys.exit(42 if right else 43)
"""
TALK = {
    CHECKED: "said = sys.stdin.buffer.read().split()",
    INTERACTIVE: "print(a, b, flush=True)\nsaid = sys.stdin.buffer.readline().split()",
}


@dataclass(frozen=True)
class Link:
    target: str


def as_yaml(settings: dict[str, Any]) -> str:
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in settings.items())


class Package:
    def __init__(self, random: Random, version: str, style: str) -> None:
        self.random, self.version, self.style = random, version, style
        self.is_legacy = version == LEGACY
        self.files: dict[str, str | bytes | Link] = {}
        self.limits: dict[str, Any] = {}
        self.settings: dict[str, Any] = {
            "name": "Sum",
            "uuid": "5f0c1a52-7a0e-4c5b-9d55-0b6f3f1c2e11",
            "limits": self.limits,
        }
        self.groups: dict[str, dict[str, Any]] = {}
        self.secret = random.choice(["secret", "secret", "secret/all", "secret/g1/deep"])
        self.judge_folder = "output_validators/judge" if self.is_legacy else "output_validator"
        statement = "problem_statement" if self.is_legacy else "statement"
        self.files[f"{statement}/problem.en.tex"] = "\\problemname{Sum}\nAdd two numbers.\n"
        self.files["input_validators/strict.py"] = VALIDATOR
        self.pair(1, 2, "sample/1")
        for number, a in enumerate(random.sample([7, random.randint(10, 49)], 2)):
            self.pair(a, random.randint(1, 49), f"{self.secret}/{number + 1}")
        self.submit("accepted/sum.py", ADD)
        if style != PLAIN:
            self.judge("")

    def put(self, path: str, content: str | bytes | Link) -> None:
        self.files[path] = content

    def remove(self, prefix: str) -> None:
        self.files = {path: it for path, it in self.files.items() if not path.startswith(prefix)}

    def test(self, text: str | bytes, answer: str = "7\n", name: str | None = None) -> None:
        name = name or f"{self.secret}/{self.random.choice(['0', '1b', 'z'])}"
        self.files |= {f"data/{name}.in": text, f"data/{name}.ans": answer}

    def pair(self, a: int, b: int, name: str | None = None) -> None:
        self.test(f"{a} {b}\n", f"{a + b}\n", name)

    def answers(self, form: str) -> None:
        """Spells every answer, and the first submission's output, in this form."""
        for path, text in self.files.items():
            if path.endswith(".ans") and isinstance(text, str):
                self.files[path] = form.format(int(text))
        self.submit("accepted/sum.py", f"sys.stdout.write({form!r}.format(a + b))")

    def submit(self, name: str, body: str) -> None:
        head = "import os, sys, time\nline = sys.stdin.buffer.readline()\n"
        self.put(f"submissions/{name}", f"{head}a, b = map(int, line.split())\n{body}\n")

    def judge(self, body: str) -> None:
        """Writes the output validator. `body` may change `right`, or exit."""
        self.put(f"{self.judge_folder}/judge.py", JUDGE.format(talk=TALK[self.style], body=body))
        if self.is_legacy:
            self.set(validation="custom interactive" if self.style == INTERACTIVE else "custom")
        elif self.style == INTERACTIVE:
            self.set(type="interactive")

    def set(self, **settings: Any) -> None:
        self.settings |= settings

    def group(self, folder: str, **settings: Any) -> None:
        """Takes the keys of a legacy testdata.yaml."""
        self.groups.setdefault(folder, {}).update(settings)

    def output_flags(self, flags: str) -> None:
        if self.is_legacy and self.random.random() < 0.5:
            self.set(validator_flags=flags)
        else:
            self.group("sample", output_validator_flags=flags)
            self.group("secret", output_validator_flags=flags)

    def write(self, home: Path, version: str) -> None:
        stated = {} if version == LEGACY else {"problem_format_version": version}
        settings = {key: it for key, it in (stated | self.settings).items() if it not in ({}, None)}
        files: dict[str, str | bytes | Link] = {"problem.yaml": as_yaml(settings)}
        for folder, group in self.groups.items():
            if version == MODERN:
                lists = {key.replace("_flags", "_args"): it.split() for key, it in group.items()}
                files[f"data/{folder}/test_group.yaml"] = as_yaml(lists)
            else:
                files[f"data/{folder}/testdata.yaml"] = as_yaml(group)
        for name, content in (files | self.files).items():
            if version == DRAFT:
                name = name.replace("output_validator/", "output_validator/judge/")
            path = home / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Link):
                path.symlink_to(content.target)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
                if path.name in ("build", "run"):
                    path.chmod(0o755)
