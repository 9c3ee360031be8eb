"""A report as one self-contained HTML page."""

from base64 import b64encode
from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from reports.charts.style import bot_colours
from reports.contents import Report
from reports.wording.captions import changed_keys, ending_mark, facts, footer, line_up
from simulator.basics.version import VERSION
from simulator.rules.assumptions import unkeyed_assumptions
from simulator.rules.keys import keys_of, spelt, standing, value_of
from simulator.rules.model import Rules

PAGE_FILE = "report.html"
MOST_ROWS = 250
TEMPLATES = Environment(
    loader=PackageLoader("reports.output"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["base64"] = lambda content: b64encode(content).decode()


class RuleInForce(NamedTuple):
    key: str
    value: str
    default: str
    standing: str
    about: str


def page(report: Report) -> str:
    settings = report.record.settings
    if report.brief:
        return rendered("brief.html", settings.rules, brief=report.brief)
    in_sections = {each for part in report.sections for each in part.findings if report.glance}
    return rendered(
        "page.html",
        settings.rules,
        report=report,
        command=settings.command,
        facts=[*facts(report.record), ending_mark(settings.rules)],
        bots=line_up(settings.bots),
        colours=bot_colours(bot.name for bot in settings.bots),
        credit=footer(report.record),
        changed=changed_keys(settings.rules, most=None),
        findings=[each for each in report.findings if each not in in_sections],
        anchors={section.title: f"section-{n}" for n, section in enumerate(report.sections, 1)},
        most_rows=MOST_ROWS,
    )


def rendered(template: str, rules: Rules, /, **values: object) -> str:
    """Every page can list its rules, with rules.html."""
    values |= {"rules": [*rules_in_force(rules)], "assumptions": unkeyed_assumptions(rules)}
    return TEMPLATES.get_template(template).render(version=VERSION, **values)


def rules_in_force(rules: Rules) -> Iterator[RuleInForce]:
    for name, key in keys_of(rules).items():
        value, default = spelt(value_of(rules, name)), spelt(key.default)
        yield RuleInForce(name, value, default, standing(rules, name), key.about)
