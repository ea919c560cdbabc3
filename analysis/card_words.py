"""The card's text, in English and Serbian."""

from dragulji.analysis.card_rules import ANY_OPENING, LEAST_OUTS, OPENED, Line
from dragulji.sim.cards import MAX_PLAYERS

WORDS = {
    "en": {
        "title": "Dragulji: pass or keep, {players} players",
        "pass": "Round 1: keep or pass",
        "drop": "Round 3: keep or drop",
        "keep_if": "Keep with {}.",
        "pass_otherwise": "Otherwise pass.",
        "drop_otherwise": "Otherwise drop.",
        "opened": "an opening",
        "outs": "{}+ outs to an opening",
        "one_short": "three cards of an opening",
        "any_hand": "any hand",
        "wilds_1": "a wild",
        "wilds_2": "2+ wilds",
        "no_gem": "no gem",
        "bonus": "a ready bonus",
        "and": " and ",
        "playing": ", if at most {} are still in",
        "rows": "Opening held|One short, 7+ outs|One short, 5–6 outs|One short, 3–4 outs|"
        "One short, 0–2 outs|Two or more short",
        "columns": "No wild|A gem|A joker|2+ wilds, with a gem|2+ jokers, no gem",
        "without_bonus": "No ready bonus",
        "with_bonus": "With a ready bonus",
        "cell_keep": "Keep",
        "cell_pass": "Pass",
        "cell_drop": "Drop",
        "legend": "≤3 means keep if at most 3 are still in, you among them. Outs are the unseen "
        "cards that would finish an opening. An opening meets any line about one, and counts as "
        "held if the top of the pile finishes it. A ready bonus is a super sequence, super group "
        "or marriage in hand.",
        "worth": "Against solved opponents, the card gains {gain} chips a deal over never passing "
        "or dropping, and costs {cost} against the full solution.",
        "two_answers": "Where a cell has two answers, the second is for a ready bonus.",
        "share": " It keeps {share} of the solution's gain.",
        "method": " {deals} deals, 95% intervals, seed {seed}; {rules}.",
        "default_rules": "default rules",
        "house_rules": "house rules",
    },
    "sr": {
        "title": "Dragulji: pas ili igra, {players} igrača",
        "pass": "Prvi krug: igraj ili pas",
        "drop": "Treći krug: igraj ili odustani",
        "keep_if": "Igraj ako imaš {}.",
        "pass_otherwise": "Inače pas.",
        "drop_otherwise": "Inače odustani.",
        "opened": "uvodnu sekvencu",
        "outs": "{}+ živih karata za uvodnu",
        "one_short": "tri karte uvodne",
        "any_hand": "bilo koju ruku",
        "wilds_1": "divljaka",
        "wilds_2": "2+ divljaka",
        "no_gem": "nijedan dragulj",
        "bonus": "gotov bonus",
        "and": " i ",
        "playing": ", a u igri vas je najviše {}",
        "rows": "Uvodna u ruci|Fali jedna, 7+ živih|Fali jedna, 5–6 živih|Fali jedna, 3–4 žive|"
        "Fali jedna, 0–2 žive|Fale dve ili više",
        "columns": "Bez divljaka|Dragulj|Džoker|2+ divljaka, sa draguljem|2+ džokera, bez dragulja",
        "without_bonus": "Bez gotovog bonusa",
        "with_bonus": "Sa gotovim bonusom",
        "cell_keep": "Igraj",
        "cell_pass": "Pas",
        "cell_drop": "Odustani",
        "legend": "≤3 znači: igraj ako vas je u igri najviše troje. Žive karte su neviđene karte "
        "koje dovršavaju uvodnu sekvencu. Gotova uvodna ispunjava svaki uslov o uvodnoj, a računa "
        "se i kad je dovršava karta sa vrha hrpe. Gotov bonus je super sekvenca, super grupa ili "
        "marijaž u ruci.",
        "worth": "Protiv protivnika koji igraju po rešenju, kartica donosi {gain} žetona po "
        "deljenju više od igre bez odustajanja, a {cost} manje od punog rešenja.",
        "two_answers": "Gde su u polju dva odgovora, drugi važi uz gotov bonus.",
        "share": " Zadržava {share} dobitka tog rešenja.",
        "method": " Broj deljenja: {deals}, intervali od 95%, seme {seed}; {rules}.",
        "default_rules": "osnovna pravila",
        "house_rules": "kućna pravila",
    },
}


def say_line(line: Line, lang: str) -> str:
    words, parts = WORDS[lang], []
    if line.opening == OPENED:
        parts.append(words["opened"])
    elif line.opening != ANY_OPENING:
        outs = LEAST_OUTS[line.opening]
        parts.append(words["outs"].format(outs) if outs else words["one_short"])
    parts += [words[f"wilds_{line.wilds}"]] if line.wilds else []
    parts += [words["bonus"]] * line.bonus + [words["no_gem"]] * line.no_gem
    *first, last = parts or [words["any_hand"]]
    text = ", ".join(first) + words["and"] + last if first else last
    if line.most_playing < MAX_PLAYERS:
        text += words["playing"].format(line.most_playing)
    return words["keep_if"].format(text)


def in_local_digits(text: str, lang: str) -> str:
    """Serbian swaps the decimal point and the thousands comma."""
    return text.translate(str.maketrans(".,", ",.")) if lang == "sr" else text
