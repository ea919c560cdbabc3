"""The card's text, in English and Serbian."""

from dragulji.analysis.policies.point_count import ANY_HAND, PointCount

WORDS = {
    "en": {
        "title": "Dragulji: pass or keep, {players} players",
        "pass": "Round 1: keep or pass",
        "drop": "Round 3: keep or drop",
        "opened": "Keep if you hold an opening, or the top of the pile finishes one.",
        "outs": "If not, score {} for each out: an unseen card that would finish an opening.",
        "add": "Add {}.",
        "pair": "{} for each half opening",
        "joker": "{} for each joker",
        "gem": "{} for each gem",
        "bonus": "{} for each chip of ready bonus",
        "rivals_1": "Count your rivals: 1 for each who has stayed, ½ for each yet to decide.",
        "rivals_2": "Count your rivals: all others who are still in.",
        "needs": "Keep with {}.",
        "any_hand": "any score",
        "points": "{} or more",
        "up_to": "{} against up to {}",
        "beyond": "{} against more",
        "pass_otherwise": "Otherwise pass.",
        "drop_otherwise": "Otherwise drop.",
        "score": "Score",
        "rivals": "Rivals",
        "cell_opened": "Opening",
        "cell_keep": "Keep",
        "cell_pass": "Pass",
        "cell_drop": "Drop",
        "legend": "Count every unseen copy of an out. Ready bonus is the chips that your super "
        "sequences, super groups and marriage pay.",
        "pair_legend": " A half opening is any run of four of which you hold exactly two cards: "
        "5-6 makes three of them, 5-7 two and 5-8 one.",
        "worth": "Against solved opponents, the card gains {gain} chips a deal over never passing "
        "or dropping, and costs {cost} against the full solution.",
        "share": " It keeps {share} of the solution's gain.",
        "method": " {deals} deals, 95% intervals, seed {seed}; {rules}.",
        "default_rules": "default rules",
        "house_rules": "house rules",
    },
    "sr": {
        "title": "Dragulji: pas ili igra, {players} igrača",
        "pass": "Prvi krug: igraj ili pas",
        "drop": "Treći krug: igraj ili odustani",
        "opened": "Igraj ako imaš uvodnu sekvencu ili je dovršava karta sa vrha hrpe.",
        "outs": "Ako ne, računaj {} za svaku neviđenu kartu koja bi dovršila uvodnu.",
        "add": "Dodaj {}.",
        "pair": "{} za svaku polovinu uvodne",
        "joker": "{} za svakog džokera",
        "gem": "{} za svaki dragulj",
        "bonus": "{} za svaki žeton gotovog bonusa",
        "rivals_1": "Prebroj protivnike: 1 za svakog ko je ostao, ½ za svakog ko tek odlučuje.",
        "rivals_2": "Prebroj protivnike: sve ostale koji su još u igri.",
        "needs": "Igraj ako imaš {}.",
        "any_hand": "bilo koji zbir",
        "points": "{} ili više",
        "up_to": "{} kad ih je do {}",
        "beyond": "{} kad ih je više",
        "pass_otherwise": "Inače pas.",
        "drop_otherwise": "Inače odustani.",
        "score": "Zbir",
        "rivals": "Protivnici",
        "cell_opened": "Uvodna",
        "cell_keep": "Igraj",
        "cell_pass": "Pas",
        "cell_drop": "Odustani",
        "legend": "Broji se svaki neviđeni primerak karte. Gotov bonus su žetoni koje donose tvoje "
        "super sekvence, super grupe i marijaž.",
        "pair_legend": " Polovina uvodne je svaki niz od četiri karte iz kog imaš tačno dve: "
        "5-6 daje tri takva niza, 5-7 dva, a 5-8 jedan.",
        "worth": "Protiv protivnika koji igraju po rešenju, kartica donosi {gain} žetona po "
        "deljenju više od igre bez odustajanja, a {cost} manje od punog rešenja.",
        "share": " Zadržava {share} dobitka tog rešenja.",
        "method": " Broj deljenja: {deals}, intervali od 95%, seme {seed}; {rules}.",
        "default_rules": "osnovna pravila",
        "house_rules": "kućna pravila",
    },
}
NEVER_FOLDS = {"en": "Always keep.", "sr": "Uvek igraj."}


def say_count(count: PointCount, decision: str, lang: str) -> list[str]:
    """At most six lines."""
    words = WORDS[lang]
    if all(need == ANY_HAND for _, need in count.needs):
        return [NEVER_FOLDS[lang]]
    items = [
        words[item].format(say_number(getattr(count, item)))
        for item in ("pair", "joker", "gem", "bonus")
        if getattr(count, item)
    ]
    scores = [
        words["any_hand"] if need == ANY_HAND else words["points"].format(say_number(need))
        for _, need in count.needs
    ]
    needs = [
        words["up_to"].format(score, say_halves(most))
        for score, (most, _) in zip(scores[:-1], count.needs, strict=False)
    ]
    needs.append(words["beyond"].format(scores[-1]) if needs else scores[-1])
    return [
        words["opened"],
        words["outs"].format(count.out),
        *([words["add"].format(", ".join(items))] if items else []),
        *([words[f"rivals_{count.undecided}"]] if len(needs) > 1 else []),
        words["needs"].format("; ".join(needs)),
        words[f"{decision}_otherwise"],
    ]


def say_number(number: int) -> str:
    return str(number).replace("-", "−")


def say_halves(halves: int) -> str:
    return f"{halves // 2 or ''}{'½' * (halves % 2)}"


def in_local_digits(text: str, lang: str) -> str:
    """Serbian swaps the decimal point and the thousands comma."""
    return text.translate(str.maketrans(".,", ",.")) if lang == "sr" else text
