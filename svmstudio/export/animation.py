"""Frames to an animated GIF."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from svmstudio.tasks import Task

_MOST_WIDTH = 1200
_LAST_FRAME_SECONDS = 1.5


@dataclass(frozen=True)
class Still:
    """`pixels` has four bytes for each: red, green, blue and one unused, from the top row down."""

    pixels: bytes
    size: tuple[int, int]
    seconds: float


def encode_gif(stills: Sequence[Still], task: Task) -> bytes:
    """A loop that rests on its last frame. All frames take the shape of the first."""
    from PIL import Image

    width, height = stills[0].size
    size = min(width, _MOST_WIDTH), round(height * min(1, _MOST_WIDTH / width))

    def pictures() -> Iterator[Image.Image]:
        for done, still in enumerate(stills):
            task.report(done / len(stills))
            picture = Image.frombytes("RGB", still.size, still.pixels, "raw", "RGBX")
            picture = picture.resize(size, Image.Resampling.LANCZOS)
            # Median cut would spend the palette on the shading, and lose the small marks' colours.
            yield picture.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)

    seconds = [still.seconds for still in stills[:-1]] + [_LAST_FRAME_SECONDS]
    durations = [round(1000 * each) for each in seconds]
    file, frames = io.BytesIO(), pictures()
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()
