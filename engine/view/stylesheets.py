"""Applies the browser's stylesheets to a picture's elements, since few programs besides browsers read CSS in SVG."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

PAINTS = ("fill", "stroke", "font-", "text-anchor", "dominant-baseline", "--")
_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
_VARIABLE = re.compile(r"var\((--[\w-]+)(?:, ([^()]*))?\)")
_TRANSLUCENT = re.compile(r"rgb\((\d+) (\d+) (\d+) / ([\d.]+)\)")


class Rule(NamedTuple):
    """Each step of a selector is a tag's name and classes, which begin with a dot."""

    steps: list[set[str]]
    declarations: dict[str, str]


def read_rules(sheets: Iterable[str]) -> list[Rule]:
    """Those that select by tags and classes alone, the most specific last. A plain background becomes a fill."""
    rules = []
    for selectors, body in _RULE.findall(re.sub(r"(?s)/\*.*?\*/", "", "".join(sheets))):
        declared = dict(re.findall(r"([\w-]+):\s*([^;]+);", re.sub("background: #", "fill: #", body)))
        painted = {name: value for name, value in declared.items() if name.startswith(PAINTS)}
        for selector in selectors.split(","):
            if painted and re.fullmatch(r"[\w\s.-]+", selector):
                rules.append(Rule([set(re.findall(r"\.?[\w-]+", step)) for step in selector.split()], painted))
    return sorted(rules, key=lambda rule: sum(100 if name[0] == "." else 1 for step in rule.steps for name in step))


def apply_rules(
    element: Element, rules: list[Rule], above: tuple[set[str], ...] = (), variables: Mapping[str, str] = {}
) -> None:
    """Replaces the classes of the element and all below it by attributes. An attribute `--x` sets a variable."""
    path = (*above, {element.tag, *(f".{name}" for name in element.attrib.pop("class", "").split())})
    declared = {name: element.attrib.pop(name) for name in list(element.attrib) if name.startswith("--")}
    for rule in rules:
        if _matches(rule.steps, path):
            declared |= rule.declarations
    variables = {**variables, **{name: value for name, value in declared.items() if name.startswith("--")}}
    for name, value in declared.items():
        if not name.startswith("--"):
            _paint(element, name, value, variables)
    for child in element:
        apply_rules(child, rules, path, variables)


def _matches(steps: list[set[str]], path: tuple[set[str], ...]) -> bool:
    ancestors = iter(path[:-1])
    return steps[-1] <= path[-1] and all(any(step <= names for names in ancestors) for step in steps[:-1])


def _paint(element: Element, name: str, value: str, variables: Mapping[str, str]) -> None:
    while _VARIABLE.search(value):
        value = _VARIABLE.sub(lambda found: variables.get(found[1]) or found[2] or "none", value)
    if colour := _TRANSLUCENT.fullmatch(value):
        value = "rgb({},{},{})".format(*colour.groups())
        element.set(f"{name}-opacity", colour[4])
    element.set(name, value)
