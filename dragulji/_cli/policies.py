"""`dragulji policies`."""

from typing import Annotated

from typer import Argument

from dragulji._cli.options import AsJson
from dragulji.analysis.files.grids import cell_text


def policies(
    chosen: Annotated[
        list[str] | None,
        Argument(metavar="[POLICY]...", help="Show only the settings of these, side by side."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the policies, their settings, and the features that conditions may use."""
    from dragulji._cli.output import print_json
    from dragulji._cli.results import print_blocks
    from dragulji.analysis.display.blocks import TextTable
    from dragulji.analysis.policies.glossary import FEATURES
    from dragulji.analysis.policies.policy import Policy, unrun_code
    from dragulji.analysis.policies.presets import ABOUT
    from dragulji.sim.bots.settings import HABITS, SETTINGS

    listed = {name.strip(): unrun_code(name) or Policy(name).settings for name in chosen or ABOUT}
    if as_json:
        described = [
            {"name": name, "about": ABOUT.get(name), "settings": settings}
            for name, settings in listed.items()
        ]
        settings = [
            {"name": name, "low": 0, "high": setting.high, "meaning": setting.meaning}
            for name, setting in SETTINGS.items()
        ]
        features = [{"name": name, "meaning": meaning} for name, meaning in FEATURES.items()]
        print_json({"policies": described, "settings": settings, "features": features})
        return
    own = [key for each in listed.values() for key in each]
    rows = [
        (cell_text(key), *(_shown(each.get(key, "")) for each in listed.values()))
        for key in dict.fromkeys(("code", "pass", "drop", *SETTINGS, *own))
        if key in own
    ]
    values = TextTable(("Setting", *listed), rows)
    if chosen:
        print_blocks([values])
        return
    meanings = [
        ("pass", "", "never, always, solved, card, or a condition on the features below"),
        ("drop", "", "the same, for the third turn"),
        ("melds", "", "the bonus melds to chase hard, joined by +; or all, or none"),
        *((name, f"0 to {each.high:g}", each.meaning) for name, each in SETTINGS.items()),
        *((name, f"0 to {each.high:g}", f"thumb: {each.meaning}") for name, each in HABITS.items()),
    ]
    print_blocks(
        [
            TextTable(("Policy", "How it plays"), list(ABOUT.items()), (0, 1)),
            values,
            TextTable(("Setting", "Range", "Meaning"), meanings, (0, 1, 2)),
            TextTable(("Feature", "Meaning"), list(FEATURES.items()), (0, 1)),
            'Change settings like this: "strong:marriage=2,pass=opening_gap>=2 and wilds==0".',
        ]
    )


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else cell_text(value)
