"""Makes inputs for a script, without banrye: the port runs it with commands that write."""

import contextlib
import math
import re
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from importlib import import_module
from random import Random
from typing import Any

from .script import Speller

SLIP_RATE = 0.04
STRAY_BYTES = b"  \n\n\r\t-+.eE001a\\<\xff"


def spelt(value: Fraction, places: int, is_scientific: bool) -> str:
    near = Context(prec=999).divide(Decimal(value.numerator), Decimal(value.denominator))
    return f"{near:.{places}{'e' if is_scientific else 'f'}}"


def draw(source: str, spellers: dict[bytes, Speller], random: Random) -> bytes:
    """Mostly a valid input, with values at their bounds. Now and then one is just beyond."""
    lib, text = import_module("checktestdata.lib"), bytearray()

    def between(low: Any, high: Any, step: Fraction) -> Fraction:
        first, last = math.ceil(low.value / step), math.floor(high.value / step)
        if random.random() < SLIP_RATE:
            return step * int(random.choice([first - 1, last + 1]))
        return step * int(random.choice([first, last, random.randint(first, max(first, last))]))

    def integer(low: Any, high: Any, _name: object = None) -> Any:
        value = int(between(low, high, Fraction(1)))
        text.extend(b"%d" % value)
        return lib.Number(value)

    def decimal(low: Any, high: Any, least: Any, most: Any, _: Any = None, form: Any = None) -> Any:
        places = random.randint(least.value, most.value) + (random.random() < SLIP_RATE)
        is_scientific = form.name == "SCIENTIFIC" if form else random.random() < 0.15
        token = spelt(between(low, high, Fraction(1, 10**places)), places, is_scientific)
        text.extend(token.encode())
        return lib.Number(Fraction(token))

    def any_decimal(low: Any, high: Any, *others: Any) -> Any:
        places = lib.Number(random.choice([0, 1, 3, 25]))
        return decimal(low, high, places, places, *others)

    def match(pattern: Any) -> Any:
        word = spellers[pattern.value]().encode()
        text.extend(word)
        return lib.String(word)

    def guess(*_: object) -> Any:
        return lib.Boolean(random.random() < 0.5)

    commands: dict[str, Callable[..., Any]] = {
        **dict.fromkeys(["init_lib", "finalize_lib", "ASSERT", "EOF"], lambda *_: None),
        "INT": integer,
        "FLOAT": any_decimal,
        "FLOATP": decimal,
        "REGEX": match,
        "STRING": lambda it: text.extend(it.value),
        "SPACE": lambda: text.extend(b" "),
        "NEWLINE": lambda: text.extend(b"\n"),
        "MATCH": guess,
        "ISEOF": guess,
    }
    tokens = import_module("checktestdata.tokenizer").tokenize(source.encode())
    parser = import_module("checktestdata.parser").parse(tokens)
    # What was written until then is an input too.
    with contextlib.suppress(ZeroDivisionError):
        exec(parser.python_code(), parser.python_globals() | commands)  # noqa: S102
    return bytes(text)


def damaged(text: bytes, random: Random) -> bytes:
    """With one byte added, dropped or changed, or one number respelt."""
    numbers = list(re.finditer(rb"\d+", text))
    if numbers and random.random() < 0.5:
        number = random.choice(numbers)
        form = random.choice([b"0%d", b"-%d", b"%d0", b"%d.0", b"%de0", b"%d", b"%d"])
        value = int(number[0][:99]) + random.choice([-1, 0, 1])
        return text[: number.start()] + form % value + text[number.end() :]
    at = random.choice([random.randint(0, len(text)), max(0, len(text) - 1)])
    stray = bytes([random.choice(STRAY_BYTES)])
    added, dropped = random.choice([(stray, 0), (stray, 1), (b"", 1)])
    return text[:at] + added + text[at + dropped :]
