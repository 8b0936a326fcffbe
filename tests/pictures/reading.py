"""Reading a picture back as a viewer would: positions come from the labels on its axes."""

import re
from itertools import pairwise
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
NUMBER = r"-?[\d.]+(?:e[-+]?\d+)?"


def texts(picture):
    """All the text that shows, as one string."""
    found = ElementTree.fromstring(picture.svg).iter(f"{SVG}text")
    return " ".join(text.text or "" for text in found).replace("\xa0", " ")


class Axes:
    """A panel with numbers on both axes."""

    def __init__(self, picture, panel=0):
        groups = ElementTree.fromstring(picture.svg).iter(f"{SVG}g")
        frame = [group for group in groups if group.find(f"{SVG}svg") is not None][panel]
        self.paths = list(frame.find(f"{SVG}svg").iter(f"{SVG}path"))
        self.across, self.up = [], []
        for text in frame.findall(f"{SVG}text"):
            if re.fullmatch(NUMBER, number := text.text.replace("−", "-")):
                if text.get("text-anchor") == "middle":
                    self.across.append((float(text.get("x")), float(number)))
                else:
                    self.up.append((float(text.get("y")) - 4, float(number)))

    def points(self, **style):
        """The corners of the paths in this style that lie in the frame, or the circles' centres."""
        pixels = [pixel for loop in self._loops(style) for pixel in loop]
        inside = [(x, y) for x, y in pixels if 0 < x < 564 and 0 < y < 372]
        return [self._value(pixel) for pixel in inside]

    def covers(self, point, **style):
        """Whether the first path in this style, filled by the even-odd rule, covers the point."""
        (x, y), crossings = point, 0
        for loop in self._loops(style, most=1):
            for (x0, y0), (x1, y1) in pairwise(map(self._value, [*loop, loop[0]])):
                crossings += (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
        return crossings % 2 == 1

    def _value(self, pixel):
        ends = ((ticks[0], ticks[-1]) for ticks in (self.across, self.up))
        return tuple(a + (b - a) * (t - p) / (q - p) for t, ((p, a), (q, b)) in zip(pixel, ends))

    def _loops(self, style, most=None):
        wanted = {(name.replace("_", "-"), value) for name, value in style.items()}
        for path in [path for path in self.paths if wanted <= set(path.items())][:most]:
            for part in path.get("d").split("M")[1:]:
                v = list(map(float, re.findall(NUMBER, part)))
                yield [(v[0] + v[2], v[1])] if "a" in part else list(zip(v[::2], v[1::2]))
