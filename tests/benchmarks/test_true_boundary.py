import math

import numpy as np
import pytest

from benchmarks.true_boundary import boundary_pixels, pixel_distance

CENTRE = np.array([101.3, 78.6])


def circle(radius, centre=CENTRE):
    angles = np.linspace(0, 2 * np.pi, 200)
    return centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def disc(pixels):
    return (np.hypot(*(pixels - CENTRE).T) < 50).astype(int)


def test_the_boundary_of_a_disc_is_its_whole_circle():
    found = boundary_pixels(disc, 203, 150)
    assert np.abs(np.hypot(*(found - CENTRE).T) - 50).max() <= 1 / 16
    assert pixel_distance([circle(50)], found) < 0.75


@pytest.mark.parametrize("offset", [1.0, 2.0, 7.0])
def test_a_distance_is_never_understated(offset):
    distance = pixel_distance([circle(50 + offset)], boundary_pixels(disc, 203, 150))
    assert offset <= distance < offset + 0.3


def test_a_missing_piece_counts_and_so_does_an_extra_one():
    truth = boundary_pixels(disc, 203, 150)
    assert pixel_distance([circle(50)[:100]], truth) == pytest.approx(50 * math.sqrt(2), abs=1)
    assert pixel_distance([circle(50), circle(3)], truth) == pytest.approx(47, abs=0.1)


def test_a_long_segment_is_measured_between_its_ends():
    truth = boundary_pixels(lambda pixels: (pixels[:, 0] > 30.2).astype(int), 90, 61)
    # The truth has one place in each row of pixels, and the line passes between them.
    line = np.array([[30.2, 0], [30.2, 61]])
    assert pixel_distance([line], truth) == pytest.approx(0.5, abs=0.01)


def test_no_boundary_matches_only_no_lines():
    nothing = boundary_pixels(lambda pixels: np.zeros(len(pixels), int), 50, 40)
    assert pixel_distance([], nothing) == 0
    assert pixel_distance([circle(5)], nothing) == math.inf
    assert pixel_distance([], circle(5)) == math.inf
