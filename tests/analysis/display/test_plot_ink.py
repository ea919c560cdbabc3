"""Figures stand out from their cells."""

import numpy as np
from matplotlib.colors import to_rgb

from dragulji.analysis.display import plot_style


def luminance(colour):
    rgb = np.array(to_rgb(colour))
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def contrast_on(background):
    dark, light = sorted(map(luminance, (background, plot_style.ink_on(to_rgb(background)))))
    return (light + 0.05) / (dark + 0.05)


def test_every_shade_of_a_heat_map_gives_its_figures_the_highest_grade_of_contrast():
    assert min(map(contrast_on, plot_style.diverging_map()(np.linspace(0, 1, 101)))) >= 7


def test_black_is_never_set_on_dark_blue():
    for blue in (plot_style.BLUE, "#1F7FBA", "#00008B"):
        assert plot_style.ink_on(to_rgb(blue)) == "white" and contrast_on(blue) > 4
