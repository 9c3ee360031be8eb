"""Who wins, how long does it take, and where does the money go?"""

from reports.commands.run import tables
from reports.report import Report, Section
from reports.table import Table
from simulator.storage.record import Record


def build(record: Record) -> Report:
    played = record.arms["run"]
    makers = (tables.seats, tables.bots, tables.ages, tables.length, tables.events, tables.economy)
    shown = [Table(make.__name__, make.__name__, make(played)) for make in makers]
    return Report(record, "Who wins, and how long it takes", [], [Section("Tables", tables=shown)])
