"""Runs an audit, and reads its tables."""

import vm_sim


def audited(only, games, rules=None, **options):
    options = {"bots": "baseline", "seed": 1, "charts": False, "workers": 1} | options
    return vm_sim.audit(only=only, games=games, set=rules, **options)


def verdicts(result):
    return result.tables["verdicts"].set_index("question")


def column(result, table, key, name):
    return result.tables[table].set_index(key)[name].to_dict()


def bot_file(folder, name):
    path = folder / "named.toml"
    path.write_text(f'name = "{name}"\nfrom = "allrounder"\n')
    return path
