"""Makes commands from the templates, and words from the parser's own grammar files."""

import ast
import random
import re
from pathlib import Path

HERE = Path(__file__).parent
GRAMMARS = HERE.parent.parent / "grammars"

# Deeper than this, a rule takes its first choice, which must lead to an end.
MAX_DEPTH = 7

TOKEN = re.compile(r"""\(\*.*?\*\)|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.\.|[\w-]+|\S)""", re.DOTALL)
CLOSERS = {"(": ")", "[": "]", "{": "}"}

Item = tuple[str, str] | tuple[str, list[list["Item"]]]
"""Text, a set of characters or a rule's name; or a kind of bracket and the choices in it."""


def read_templates(*names: str) -> dict[str, list[str]]:
    """A later file adds choices to the rules of an earlier one."""
    rules: dict[str, list[str]] = {}
    for name in names:
        for block in re.split(r"^== ", (HERE / "templates" / name).read_text(), flags=re.MULTILINE)[1:]:
            head, *lines = block.splitlines()
            rule, _, words = head.partition(": ")
            for line in [*words.split(), *filter(None, lines)]:
                weight, choice = line.split("× ", 1) if re.match(r"\d+× ", line) else ("1", line)
                rules.setdefault(rule, []).extend([choice.replace("⏎", "\n").replace("␣", " ")] * int(weight))
    return rules


def read_choices(tokens: list[str], closer: str) -> list[list[Item]]:
    choices: list[list[Item]] = [[]]
    while (token := tokens.pop()) != closer:
        if token == "|":
            choices.append([])
        elif token in CLOSERS:
            choices[-1].append((token, read_choices(tokens, CLOSERS[token])))
        elif token[0] not in "\"'":
            choices[-1].append(("rule", token))
        elif tokens[-1] == "..":
            low, _, high = ord(token[1]), tokens.pop(), ord(tokens.pop()[1])
            choices[-1].append(("any", "".join(map(chr, range(low, high + 1)))))
        else:
            choices[-1].append(("text", ast.literal_eval(token)))
    return choices


def read_grammar(shell: str) -> dict[str, list[list[Item]]]:
    tokens = [token for token in TOKEN.findall((GRAMMARS / f"{shell}.ebnf").read_text()) if token][::-1]
    rules = {}
    while tokens:
        name, _ = tokens.pop(), tokens.pop()
        rules[name] = read_choices(tokens, ";")
    return rules


class Generator:
    def __init__(self, shell: str, dice: random.Random) -> None:
        self.dice = dice
        self.templates = read_templates("common.txt", f"{shell}.txt")
        self.grammar = read_grammar(shell)

    def text(self, rule: str, depth: int = 0) -> str:
        if rule.startswith("grammar:"):
            # The name of a process substitution's file is the system's choice.
            while re.search(r"[<>]\(", text := self.derive([[("rule", rule.removeprefix("grammar:"))]], 0)):
                pass
            return text
        choices = self.templates[rule] if rule else [""]
        choice = choices[0] if depth > MAX_DEPTH else self.dice.choice(choices)
        return re.sub(r"‹([\w:-]*)›", lambda found: self.text(found[1], depth + 1), choice)

    def derive(self, choices: list[list[Item]], depth: int) -> str:
        text = ""
        for kind, value in choices[0] if depth > MAX_DEPTH else self.dice.choice(choices):
            if not isinstance(value, str):
                most = 0 if depth > MAX_DEPTH else {"[": 1, "{": 2}.get(kind, 0)
                count = 1 if kind == "(" else self.dice.randint(0, most)
                text += "".join(self.derive(value, depth + 1) for _ in range(count))
            elif kind != "rule":
                text += self.dice.choice(value) if kind == "any" else value
            elif f"grammar-{value}" in self.templates:
                # Names that are set, and commands that end, stand in for the grammar's.
                text += self.text(f"grammar-{value}", MAX_DEPTH - 1)
            else:
                text += self.derive(self.grammar[value], depth + 1)
        return text
