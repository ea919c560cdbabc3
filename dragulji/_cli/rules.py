"""`dragulji rules`."""

from dragulji._cli.options import AsJson, RulesFile


def rules(rules: RulesFile = None, as_json: AsJson = False) -> None:
    """Show the rules in force, in the form of a rules file."""
    from dragulji._cli.output import print_json
    from dragulji.analysis.files.rules_file import resolve_rules, rules_text

    in_force = resolve_rules(rules)
    if as_json:
        print_json(in_force.to_dict())
    else:
        print(rules_text(in_force), end="")
