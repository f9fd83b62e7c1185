"""report.html: one file that needs no other, with the standings and every game on its board."""

from tilefish.arena.records.report.axis import Axis
from tilefish.arena.records.report.page import template
from tilefish.arena.records.report.writer import RunReport, write_report

__all__ = ["Axis", "RunReport", "template", "write_report"]
