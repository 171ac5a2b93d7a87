"""Writes a random checktestdata script.

Every round of a loop reads something, and every value is followed by a separator.
"""

from collections.abc import Callable
from random import Random

Speller = Callable[[], str]

THEMES = ["integers", "decimals", "texts", "arrays"]
SEPARATORS = ["SPACE", "SPACE", "NEWLINE", "NEWLINE", 'STRING(",")', r'STRING("\t\073")']
# Parts of a regular expression, with the letters that each should match.
LETTERS = [
    *[(it, it) for it in "ab0^$}]#&~-/é"],
    *[("\\" + it, it) for it in "().[]{}*+?|\\^-"],
    (".", "a\n\r "),
    ("[a-c]", "abc"),
    ("[^a\n]", "b0 \\"),
    ("[\\/.]", "\\/."),
    ("[\\d]", "\\d"),
    ("[\\]\\[]", "[]"),
    ("[a\\-c]", "a-c"),
    ("[+--0-]", "+,-0"),
    ("[a&&b~~^]", "a&b~^"),
    ("[()*|$]", "()*|$"),
]
REPEATS = [("", 1, 1)] * 5 + [
    ("*", 0, 3),
    ("+", 1, 3),
    ("?", 0, 1),
    ("{2}", 2, 2),
    ("{1,3}", 1, 3),
    ("{2,}", 2, 4),
    ("{,2}", 0, 2),
]


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


class Writer:
    def __init__(self, random: Random, themes: list[str]) -> None:
        self.random, self.themes, self.pick = random, themes, random.choice
        # The variables that surely have a value, by their kind.
        self.known: dict[str, list[str]] = {it: [] for it in THEMES}
        self.names = 0
        self.spellers: dict[bytes, Speller] = {}

    def script(self) -> str:
        head = f'INT(-3, 9, {self.fresh("integers")}) NEWLINE # "a comment\n'
        tail = self.pick(["", "", "EOF", f"WHILE(!ISEOF) {self.reading()} NEWLINE END"])
        return f"{head}{self.commands(2)}\n{tail}\n"

    def fresh(self, kind: str | None = None) -> str:
        self.names += 1
        name = f"v{self.names}"
        if kind:
            self.known[kind].append(name)
        return name

    def commands(self, depth: int) -> str:
        return "\n".join(self.command(depth) for _ in range(self.random.randint(1, 2 + depth)))

    def scoped(self, write: Callable[[], str]) -> str:
        """What might not run leaves no variable to rely on."""
        before = {kind: list(names) for kind, names in self.known.items()}
        text = write()
        self.known = before
        return text

    def command(self, depth: int) -> str:
        roll = self.random.random()
        if roll < 0.12:
            return f"ASSERT({self.test(2)} || v1 > 0)"
        if roll < 0.22:
            kind = "decimals" if "decimals" in self.themes else "integers"
            value = self.number(2, kind == "decimals")
            return f"SET({self.fresh(kind)} = {value}, v1 = v1 + 1)"
        if roll < 0.6 or depth == 0:
            return f"{self.reading(named=True)} {self.pick(SEPARATORS)}"
        if roll < 0.75:
            test = self.test(2)
            then, otherwise = (self.scoped(lambda: self.commands(depth - 1)) for _ in range(2))
            return f"IF({test}) {then} {self.pick(['', f'ELSE {otherwise}'])} END"
        return self.array() if "arrays" in self.themes and roll < 0.92 else self.loop(depth)

    def loop(self, depth: int) -> str:
        count, separator = f"({self.number(1)}) % 4", self.pick(["", f", {self.pick(SEPARATORS)}"])
        head = self.pick(["REP(", "REPI(", "WHILE(", "WHILEI("])
        if head.startswith("WHILE"):
            count, separator = 'MATCH("<")', ""
        counter = f"{self.fresh('integers')}, " if head.endswith("I(") else ""
        body = self.scoped(lambda: self.commands(depth - 1))
        return f'{head}{counter}{count}{separator}) STRING("<") {body} END'

    def array(self) -> str:
        one, other, at = self.fresh(), self.fresh(), self.fresh("integers")
        index = self.pick([at, f"{at}, v1", f"-{at}", f"{at} / 2"])
        reads = ["INT(0, 3, {})", "FLOATP(0, 2, 0, 1, {}, FIXED)"]
        row = f"{self.pick(reads)} SPACE {self.pick(reads)}".format(
            f"{one}[{index}]", f"{other}[{index}]"
        )
        tests = [
            f"UNIQUE({one})",
            f"UNIQUE({one}, {other})",
            f"INARRAY({self.pick('012')}, {other})",
        ]
        return (
            f"REPI({at}, {self.random.randint(0, 4)}, SPACE) {row} END NEWLINE\n"
            f'IF({self.pick(["", "!"])}{self.pick(tests)}) STRING("yes") END '
            + self.pick(["", f"UNSET({one}, {other})"])
        )

    def reading(self, named: bool = False) -> str:
        kind = self.pick([it for it in self.themes if it != "arrays"] or ["integers"])
        if kind == "texts" and self.known[kind] and self.random.random() < 0.3:
            return f"STRING({self.pick(self.known[kind])})"
        if kind == "texts":
            source, speller = self.regex(2)
            self.spellers[source.encode()] = speller
            call = self.pick(
                [f"REGEX({quoted(source)}"] * 4 + [f"SET(r = {quoted(source)}) REGEX(r"]
            )
        else:
            low = self.number(2, kind == "decimals")
            bounds = f"{low}, {low} + {self.pick(['0', '1', '5', '10^20'])}"
            places = f"{self.pick('012')}, {self.pick('2359')}"
            decimal = self.pick([f"FLOAT({bounds}", f"FLOATP({bounds}, {places}"])
            call = decimal if kind == "decimals" else f"INT({bounds}"
        notation = self.pick(["", "", ", FIXED", ", SCIENTIFIC"]) if kind == "decimals" else ""
        return f"{call}, {self.fresh(kind)}{notation})" if named else f"{call})"

    def number(self, depth: int, is_decimal: bool = False) -> str:
        roll = self.random.random()
        if depth == 0 or roll < 0.25:
            plain = ["0", "1", "2", "7", "12", "18446744073709551617", *self.known["integers"] * 2]
            plain += [f"STRLEN({it})" for it in self.known["texts"]]
            decimals = ["0.1", "0.7", "2.", "25e-1", "1E3", "1.0e+1", *self.known["decimals"] * 2]
            return self.pick(plain + decimals * 2 * is_decimal)
        left, right = (self.number(depth - 1, is_decimal) for _ in range(2))
        divisor = self.pick(["2", "3", "-4", "v1"])
        return self.pick(
            [
                *[f"{left} {it} {right}" for it in "+-*"],
                f"({left}) * ({right})",
                f"{left} - ({right})",
                f"-{left}",
                f"{left} / {divisor}",
                f"{left} / 0.4" if is_decimal else f"{left} % {divisor}",
                f"{self.number(0, is_decimal)}^{self.pick(['0', '2', '3', '2^2'])}",
            ]
        )

    def test(self, depth: int) -> str:
        if depth > 0 and self.random.random() < 0.6:
            left, right = self.test(depth - 1), self.test(depth - 1)
            forms = [f"{left} && {right}", f"{left} || {right}", f"!{left}", f"!({left})"]
            return self.pick([*forms, f"({left}) || {right}"])
        comparison = self.pick(["<", "<=", "==", "!=", "!=", ">", ">="])
        if self.known["texts"] and self.random.random() < 0.5:
            return f"{self.pick(self.known['texts'])} {comparison} {quoted(self.pick('ab0é'))}"
        is_decimal = "decimals" in self.themes
        return f"{self.number(1, is_decimal)} {comparison} {self.number(1, is_decimal)}"

    def regex(self, depth: int) -> tuple[str, Speller]:
        """Its source, and a function that spells a text which is likely to match."""
        parts = [self.repeated(depth) for _ in range(self.random.randint(1, 3))]
        return "".join(it[0] for it in parts), lambda: "".join(it[1]() for it in parts)

    def repeated(self, depth: int) -> tuple[str, Speller]:
        repeat, least, most = self.pick(REPEATS)
        if depth > 0 and self.random.random() < 0.25:
            choices = [self.regex(depth - 1) for _ in range(self.random.randint(1, 3))]
            source = f"({'|'.join(it[0] for it in choices)})"
            spellers = [it[1] for it in choices]
        else:
            source, letters = self.pick(LETTERS)
            spellers = [lambda: self.pick(letters)]
        return source + repeat, lambda: "".join(
            self.pick(spellers)() for _ in range(self.random.randint(least, most))
        )
