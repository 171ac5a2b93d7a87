"""The kinds of package: each is a change that leaves a package sound, or plants one flaw."""

from collections.abc import Callable
from dataclasses import dataclass

from .package import (
    ADD,
    CHECKED,
    INTERACTIVE,
    LEGACY,
    MODERN,
    ON_ONE_TEST,
    PLAIN,
    SCRIPT,
    VALIDATOR,
    Link,
    Package,
)

Change = Callable[[Package], object]


@dataclass(frozen=True)
class Kind:
    is_sound: bool
    style: str | None
    changes: tuple[Change, ...]


KINDS: dict[str, Kind] = {}


def adder(is_sound: bool) -> Callable[..., None]:
    def add(name: str, *changes: Change, style: str | None = None, only: str | None = None) -> None:
        for version in [only] if only else [LEGACY, MODERN]:
            KINDS[f"{name}/{version}"] = Kind(is_sound, style, changes)

    return add


sound, flawed = adder(True), adder(False)


def put(path: str, content: str | bytes | Link) -> Change:
    return lambda it: it.put(path, content)


def remove(prefix: str) -> Change:
    return lambda it: it.remove(prefix)


def test(text: str | bytes, answer: str = "7\n", name: str | None = None) -> Change:
    return lambda it: it.test(text, answer, name)


def submit(folder: str, body: str) -> Change:
    return lambda it: it.submit(f"{folder}/other.py", body)


def once(folder: str, *bodies: str) -> Change:
    """A submission that does one of these on one test, and is right on the others."""
    return lambda it: submit(folder, ON_ONE_TEST.format(it.random.choice(bodies)))(it)


def judge(body: str) -> Change:
    return lambda it: it.judge(body)


def settings(**values: object) -> Change:
    return lambda it: it.set(**values)


def limits(**values: object) -> Change:
    return lambda it: it.limits.update(values)


def group(folder: str, **values: object) -> Change:
    return lambda it: it.group(folder, **values)


def flags(words: str) -> Change:
    return lambda it: it.output_flags(words)


def answers(form: str) -> Change:
    return lambda it: it.answers(form)


def validator(source: str, name: str = "strict.py") -> Change:
    return put(f"input_validators/{name}", source)


def too_slow(folder: str) -> Change:
    """Well over the limit and its margin, which are as low as each version allows."""

    def change(package: Package) -> None:
        is_legacy = package.is_legacy
        package.limits |= {"time_safety_margin": 1.1} if is_legacy else {"time_limit": 0.4}
        once(folder, busy(1.5 if is_legacy else 0.9))(package)

    return change


def busy(seconds: float) -> str:
    return f"\n  while time.process_time() < {seconds}: sum(range(9999))\n  {ADD}"


def scripted(folder: Callable[[Package], str], source: str) -> Change:
    """A program with `build` and `run` scripts, around a file of Python."""

    def change(package: Package) -> None:
        home = folder(package)
        package.put(f"{home}/source.txt", package.files.pop(source.format(home)))
        package.put(f"{home}/build", "#!/bin/sh\ncp source.txt built.py\n")
        package.put(f"{home}/run", '#!/bin/sh\nexec python3 -S "${0%/*}/built.py" "$@"\n')

    return change


WRONG = "print(a + b + 1)"
CRASHES = ("sys.exit(3)", "raise ValueError", "os.kill(os.getpid(), 9)")
LENIENT = validator("raise SystemExit(42)\n")
AS_SCRIPT = (remove("input_validators"), validator(SCRIPT, "strict.ctd"))
SCORING = settings(type="scoring")
SCORED = (SCORING, settings(validation="custom score"))
GRADER = put("graders/grader.py", "print('WA 0' if 'WA' in open(0).read() else 'AC 1')\n")
WORD_LIST = (
    validator("13\n", "listed/banned.txt"),
    validator(
        "import os, sys\n"
        "banned = open(os.path.join(os.path.dirname(__file__), 'banned.txt'), 'rb').read().strip()\n"
        "sys.exit(43 if sys.stdin.buffer.read().startswith(banned + b' 99') else 42)\n",
        "listed/main.py",
    ),
)
SMALL_GROUP = group("secret/small", input_validator_flags="5")
TWO_PASSES = judge("if right and a < 90: tell('nextpass.in', f'{a + 90} {b - 90}\\n')")

# Tests and their groups.
sound("untouched")
sound("no-sample", remove("data/sample"))
sound("same-test-twice", test("1 2\n", "3\n"))
sound("described-test", lambda it: it.put(f"data/{it.secret}/1.desc", "Small.\n"), only=LEGACY)
sound("answer-crlf", test("3 4\n", "7\r\n"))
sound("answer-unended", test("3 4\n", "7"))
sound(
    "linked-test",
    put("data/secret/more/1.in", Link("../../sample/1.in")),
    put("data/secret/more/1.ans", Link("../../sample/1.ans")),
    only=LEGACY,
)
sound(
    "crlf-reaches-submission",
    LENIENT,
    test("3 4\r\n"),
    submit("wrong_answer", "print(a + b + line.count(b'\\r'))"),
    style=PLAIN,
)
sound("input-not-utf8", LENIENT, test(b"3 4\n\xff\n"), style=PLAIN)
flawed("input-crlf", test("3 4\r\n"))
flawed("input-bom", test("\ufeff3 4\n"), style=PLAIN)
flawed("input-unended", test("3 4"))
flawed("input-trailing-space", test("3 4 \n"))
flawed("input-blank-line", test("3 4\n\n"))
flawed("input-leading-zero", test("03 4\n"))
flawed("input-out-of-range", test("100 4\n", "104\n"))
flawed("sample-invalid", test("0 7\n", name="sample/2"))
flawed("group-named-invalid", test("0 7\n", name="secret/invalid_moves/1"))
flawed("answer-wrong", test("3 4\n", "8\n"))
flawed("answer-missing", lambda it: it.remove(f"data/{it.secret}/2.ans"))
flawed("input-missing", lambda it: it.remove(f"data/{it.secret}/2.in"))
flawed("no-secret", remove("data/secret"))
flawed("empty-group", put("data/secret/empty/.gitignore", ""))
flawed("test-outside-groups", test("3 4\n", name="loose"))
flawed("unknown-top-group", test("3 4\n", name="extra/1"))
flawed("dangling-link", test("3 4\n", name="sample/2"), put("data/sample/2.in", Link("gone")))
flawed(
    "link-out-of-package",
    put("../outside.in", "3 4\n"),
    test("", name="sample/2"),
    put("data/sample/2.in", Link("../../../outside.in")),
)

# Input validators.
sound("script-validator", *AS_SCRIPT)
sound("two-validators", validator(VALIDATOR, "again.py"))
sound("validator-data-file", *WORD_LIST)
sound(
    "validator-scripts", scripted(lambda _: "input_validators/made", "input_validators/strict.py")
)
sound("group-arguments", SMALL_GROUP, test("3 4\n", name="secret/small/1"))
OLD_FOLDER = (remove("input_validators"), put("input_format_validators/strict.py", VALIDATOR))
sound("old-validator-folder", *OLD_FOLDER, only=LEGACY)
flawed("old-validator-folder-rejects", *OLD_FOLDER, test("0 7\n"), only=LEGACY)
flawed("script-rejects", *AS_SCRIPT, test("3  4\n"))
flawed("script-malformed", validator("INT(1, 99 NEWLINE\n", "more.ctd"))
flawed("second-validator-rejects", *WORD_LIST, test("13 99\n", "112\n"))
flawed("group-arguments-broken", SMALL_GROUP, test("6 1\n", name="secret/small/1"))
flawed("inherited-arguments-broken", SMALL_GROUP, test("6 1\n", name="secret/small/in/1"))
flawed("validator-exits-0", validator(VALIDATOR.replace("42", "0")))
flawed("validator-crashes", validator("raise ValueError\n", "more.py"))
flawed("validator-malformed", validator("def (\n", "more.py"))
flawed("no-validator", remove("input_validators"))

# Submissions.
sound("wrong-answer", once("wrong_answer", WRONG, "print()", "print(a + b, 0)"))
sound("run-time-error", once("run_time_error", *CRASHES), style=PLAIN)
sound("time-limit-exceeded", too_slow("time_limit_exceeded"), style=PLAIN)
HOG = "print((b'x' * (a << 26)).count(b'y') + a + b)"
sound("memory-exceeded", limits(memory=256), once("run_time_error", HOG), style=PLAIN)
sound("noisy-submission", submit("accepted", f"print('x' * 9999, file=sys.stderr)\n{ADD}"))
sound(
    "folder-submission",
    lambda it: it.submit("accepted/parts/main.py", "import adding\nprint(adding.add(a, b))"),
    put("submissions/accepted/parts/adding.py", "def add(a, b): return a + b\n"),
)
sound(
    "included-file",
    submit("accepted", "import summing\nprint(summing.add(a, b))"),
    put("include/python3/summing.py", "def add(a, b): return a + b\n"),
)
sound("notes-among-submissions", put("submissions/README.md", "Notes.\n"))
sound(
    "wrong-then-crashing",
    test("3 4\n", name="secret/zz/1"),
    submit("wrong_answer", "assert a != 3\nprint(a + b + (a == 7))"),
    style=PLAIN,
)
flawed("accepted-is-wrong", once("accepted", WRONG, "print()", "print(f'0{a + b}')"))
flawed("accepted-crashes", once("accepted", *CRASHES), style=PLAIN)
flawed("accepted-exits-1", once("accepted", f"{ADD}; sys.exit(1)"))
flawed("accepted-is-slow", too_slow("accepted"), style=PLAIN, only=MODERN)
flawed("accepted-in-margin", limits(time_limit=0.5), once("accepted", busy(0.35)), only=MODERN)
flawed("accepted-over-memory", limits(memory=256), once("accepted", HOG), style=PLAIN)
flawed("accepted-malformed", submit("accepted", "def ("))
flawed("crasher-malformed", submit("run_time_error", "def ("))
flawed("wrong-passes", submit("wrong_answer", ADD))
flawed("wrong-only-crashes", once("wrong_answer", *CRASHES), style=PLAIN)
flawed("crasher-passes", submit("run_time_error", ADD))
flawed("crasher-only-wrong", once("run_time_error", WRONG))
flawed("slow-passes", submit("time_limit_exceeded", ADD))
flawed("slow-only-wrong", once("time_limit_exceeded", WRONG))
flawed("no-accepted", remove("submissions"), once("wrong_answer", WRONG))
flawed("unknown-submission-folder", once("mixed", WRONG), only=LEGACY)
PADDED = "print(a + b, ' ' * (3 << 19))"
sound("output-within-limit", limits(output=2), once("accepted", PADDED), style=PLAIN)
flawed("output-over-limit", limits(output=1), once("accepted", PADDED), style=PLAIN)
flawed("answer-over-limit", limits(output=1), test("3 4\n", "7" + " " * (3 << 19) + "\n"))
flawed("code-over-limit", limits(code=1), submit("accepted", f"{ADD}  # {'x' * 2000}"))

# The default output validator: what the answers look like, its flags, and what is printed.
for name, add, form, words, printed in [
    ("other-spacing", sound, "{} ok\n", "", "f'  {a + b}\\n\\n\\tok\\v'"),
    ("other-case", sound, "{} ok\n", "", "a + b, 'OK'"),
    ("within-absolute", sound, "{}.0\n", "float_absolute_tolerance 1e-3", "a + b + 9e-4"),
    ("within-relative", sound, "{}.0\n", "float_relative_tolerance 1e-3", "(a + b) * 1.0009"),
    ("integer-within-tolerance", sound, "{}\n", "float_tolerance 1e-6", "f'{a + b:e}'"),
    ("case-matters", flawed, "{} ok\n", "case_sensitive", "a + b, 'OK'"),
    ("spacing-matters", flawed, "{} ok\n", "space_change_sensitive", "a + b, 'ok '"),
    ("line-end-matters", flawed, "{}\n", "space_change_sensitive", "a + b, end='\\r\\n'"),
    ("case-beyond-ascii", flawed, "{} é\n", "", "a + b, 'É'"),
    ("output-bom", flawed, "{}\n", "", "f'\\ufeff{a + b}'"),
    ("beyond-absolute", flawed, "{}.0\n", "float_absolute_tolerance 1e-3", "a + b + 2e-3"),
    ("beyond-relative", flawed, "{}.0\n", "float_relative_tolerance 1e-3", "(a + b) * 1.002"),
    ("no-tolerance", flawed, "{}.0\n", "", "f'{a + b}.00'"),
    ("not-a-number", flawed, "{}.0\n", "float_tolerance 1e-3", "'nan'"),
    ("unknown-flag", flawed, "{}\n", "ignore_order", "a + b"),
    ("tolerance-unstated", flawed, "{}\n", "float_tolerance", "a + b"),
]:
    stated = [flags(words)] if words else []
    add(name, answers(form), *stated, submit("accepted", f"print({printed})"), style=PLAIN)
sound(
    "flags-by-group",
    group("secret/rough", output_validator_flags="float_tolerance 0.1"),
    test("3 4\n", "7.01\n", "secret/rough/1"),
    style=PLAIN,
)

# Output validators of the package's own.
for style, who in [(CHECKED, "checker"), (INTERACTIVE, "interactor")]:
    wrong = once("wrong_answer", WRONG)
    sound(who, judge("tell('judgemessage.txt', 'seen')"), wrong, style=style)
    sound(
        f"{who}-arguments", flags("x 1"), judge("right &= sys.argv[4:] == ['x', '1']"), style=style
    )
    sound(f"{who}-names-testlib", judge("# registerInteraction, registerTestlibCmd"), style=style)
    sound(f"{who}-scripts", scripted(lambda it: it.judge_folder, "{}/judge.py"), wrong, style=style)
    flawed(f"{who}-exits-0", judge("if right: sys.exit(0)"), style=style)
    flawed(f"{who}-exits-1", judge("if not right: sys.exit(1)"), wrong, style=style)
    flawed(f"{who}-killed", judge("if not right: import os; os.abort()"), wrong, style=style)
    flawed(f"{who}-malformed", judge("def ("), style=style)
    flawed(f"{who}-missing", remove("output_validator"), style=style, only=LEGACY)
    flawed(f"{who}-scores-unasked", judge("if right: tell('score.txt', '1')"), style=style)
OWN_SUM = judge("right = said == [b'%d' % (a + b)]")
sound("answer-is-a-hint", OWN_SUM, test("3 4\n", "hint\n"), style=CHECKED)
sound(
    "checker-allows-more",
    judge("right |= said == [b'?']"),
    once("accepted", "print('?')"),
    style=CHECKED,
)
flawed("sample-answer-rejected", OWN_SUM, test("3 4\n", "8\n", "sample/2"), style=CHECKED)
flawed("checker-crashes-on-junk", judge("int(said[0])"), style=CHECKED)
flawed("checker-unasked", settings(validation=None), style=CHECKED, only=LEGACY)
sound("multi-pass", TWO_PASSES, settings(type="multi-pass"), style=CHECKED, only=MODERN)
flawed(
    "second-pass-fails",
    TWO_PASSES,
    settings(type="multi-pass"),
    submit("accepted", "print(a + abs(b))"),
    style=CHECKED,
    only=MODERN,
)

# Scores. problemtools has only the legacy keys for them.
sound("scoring", SCORING, style=PLAIN, only=LEGACY)
sound("scoring-plain-checker", SCORING, style=CHECKED, only=LEGACY)
sound(
    "scoring-checker",
    judge("if right: tell('score.txt', '5')"),
    *SCORED,
    style=CHECKED,
    only=LEGACY,
)
sound("own-grader", SCORING, GRADER, group(".", grading="custom"), style=PLAIN, only=LEGACY)
sound(
    "ignore-sample",
    SCORING,
    group(".", on_reject="continue", grader_flags="ignore_sample"),
    group("sample", grader_flags=""),
    group("secret", grader_flags=""),
    submit("accepted", "print(a + b + (a == 1))"),
    only=LEGACY,
)
sound(
    "partially-accepted",
    SCORING,
    test("3 4\n", name="secret/small/1"),
    group("secret", on_reject="continue", grader_flags="accept_if_any_accepted"),
    once("partially_accepted", WRONG),
    only=LEGACY,
)
flawed("partial-is-rejected", SCORING, once("partially_accepted", WRONG), only=LEGACY)
flawed("score-missing", *SCORED, style=CHECKED, only=LEGACY)
flawed("score-out-of-range", SCORING, group(".", range="0 2"), only=LEGACY)
flawed("score-in-pass-fail", group("secret", accept_score=5), only=LEGACY)
flawed("grader-in-pass-fail", GRADER, only=LEGACY)
flawed("grader-missing", SCORING, group(".", grading="custom"), only=LEGACY)
flawed("unknown-on-reject", group("secret", on_reject="stop"), only=LEGACY)

# problem.yaml, and names.
sound("credited", settings(license="cc by-sa", rights_owner="Someone", source="A contest"))
sound("stated-limits", limits(memory=512, output=4, code=64, validation_time=30))
sound("attachment", put("attachments/template.py", "print()\n"))
flawed("unknown-key", settings(validaton="custom"))
flawed("unknown-version", settings(problem_format_version="2031-01"))
flawed("unknown-type", settings(type="batch"))
flawed("unknown-validation", settings(validation="special"), style=PLAIN, only=LEGACY)
flawed("legacy-key", settings(validator_flags="case_sensitive"), only=MODERN)
flawed("clashing-types", settings(type=["pass-fail", "scoring"]), style=PLAIN, only=MODERN)
flawed("limit-not-a-number", limits(memory="plenty"))
flawed("limit-zero", limits(output=0))
flawed("settings-malformed", put("problem.yaml", "name: [Sum\n"))
flawed("group-malformed", put("data/secret/testdata.yaml", "a: [b\n"), only=LEGACY)
flawed("no-uuid", settings(uuid=None), only=MODERN)
flawed("no-rights-owner", settings(license="cc by"))
flawed("odd-file-name", test("3 4\n", name="sample/two words"))
