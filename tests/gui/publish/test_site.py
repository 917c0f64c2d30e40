"""Every shipped lesson, published: as drafts, or with SVMSTUDIO_WHOLE_SITE set, in full."""

import os

from svmstudio.cli import main
from svmstudio.session.files.catalogue import shipped_lessons

# Shows each control's last stop.
TO_THE_ENDS = "shown.step.controls.forEach(({ stops }, n) => shown.move(n, stops.length - 1))"


def test_every_lesson_is_under_5_mb_and_every_step_shows_on_a_phone(reader, tmp_path):
    detail = [] if os.environ.get("SVMSTUDIO_WHOLE_SITE") else ["--draft"]
    assert main(["publish", "--site", str(tmp_path), *detail]) == 0
    sizes = {page.stem: page.stat().st_size for page in tmp_path.glob("[0-9]*.html")}
    assert sorted(sizes) == [path.stem for path in shipped_lessons()]
    assert max(sizes.values()) < 5_000_000, sizes

    page = reader.page
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((tmp_path / "index.html").as_uri())
    assert page.get_by_role("link").count() == len(sizes)
    page.get_by_role("link").first.click()
    for lesson in shipped_lessons():
        page.wait_for_url(f"**/{lesson.stem}.html")
        for step in range(1, page.locator("script.step").count() + 1):
            reader.wait_for_step(step)
            page.evaluate(TO_THE_ENDS)
            assert page.evaluate("document.body.scrollWidth <= innerWidth"), (lesson.stem, step)
            page.locator("#next").press("Enter")
