import json
import os
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

# The pixels of a canvas that are as dark as the boundary, as pairs of coordinates.
DARK_PIXELS = """canvas => {
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const found = [];
  for (let i = 0; i < data.length; i += 4) {
    const isDark = data[i + 3] > 230 && Math.max(data[i], data[i + 1], data[i + 2]) < 60;
    if (isDark) found.push([((i / 4) % width) + 0.5, Math.floor(i / 4 / width) + 0.5]);
  }
  return found;
}"""


class Reader:
    """Works a published page, and notes its errors and every request that it makes."""

    def __init__(self, page):
        self.page, self.frame, self.errors, self.requests = page, page, [], []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, path, step=1):
        self.page.goto(f"{path.as_uri()}#{step}")
        self.wait_for_step(step)

    def wait_for_step(self, step):
        self.frame.locator(f"[data-frame^='{step - 1} ']").wait_for()

    def text(self, selector):
        text = self.frame.locator(selector).first.inner_text()
        return " ".join(text.replace("\N{WORD JOINER}", "").split())

    def slide(self, name, value):
        slider = self.frame.get_by_role("slider", name=name)
        slider.press("Home")
        for _ in range(int(slider.get_attribute("max"))):
            if slider.get_attribute("aria-valuetext") != value:
                slider.press("ArrowRight")
        assert slider.get_attribute("aria-valuetext") == value

    def canvas(self, number=0):
        return self.frame.locator("#canvases canvas").nth(number)

    def axes(self, number=0):
        """The place of the canvas's pixel (0, 0), and how far a pixel goes each way."""
        axes = json.loads(self.canvas(number).get_attribute("data-axes"))
        (left, right), (bottom, top) = axes["ranges"]
        pixel = np.array([(right - left) / axes["width"], (bottom - top) / axes["height"]])
        return (left, top) - pixel * (axes["left"], axes["top"]), pixel

    def pixel(self, place):
        (origin, pixel), box = self.axes(), self.canvas().bounding_box()
        return ((place - origin) / pixel + (box["x"], box["y"])).tolist()

    def dark_places(self, number=0):
        origin, pixel = self.axes(number)
        return origin + pixel * np.reshape(self.canvas(number).evaluate(DARK_PIXELS), (-1, 2))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        assert not os.environ.get("SVMSTUDIO_REQUIRE_DATA"), "Chromium is not installed"
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def reader(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 768}, has_touch=True)
    reader = Reader(context.new_page())
    yield reader
    context.close()
    assert reader.errors == []
    assert [url for url in reader.requests if not url.startswith(("file:", "data:"))] == []
