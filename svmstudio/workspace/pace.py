"""How much work one frame of a drag can afford."""

FRAME_SECONDS = 0.012
_LONGEST_FRAME = 0.1
_DRAFT_CELLS = (6.0, 8.0, 11.0, 16.0, 24.0)


class Pace:
    """Learns from the last frames how much solving and how fine a grid a frame can afford."""

    def __init__(self) -> None:
        self.seconds = FRAME_SECONDS
        self._scene_seconds = FRAME_SECONDS * 0.6
        self._level = 0
        self._recent: list[float] = []

    @property
    def cell(self) -> float:
        return _DRAFT_CELLS[self._level]

    def note_fit(self, seconds: float) -> None:
        # On a hard problem, fewer true boundaries are worth more than many wrong ones.
        self.seconds = min(max(2 * seconds, 0.9 * self.seconds, FRAME_SECONDS), _LONGEST_FRAME)
        # Beside a slow fit, a coarser grid would lose its looks and gain little speed.
        self._scene_seconds = max(0.2 * self.seconds, 0.6 * FRAME_SECONDS)

    def note_scene(self, seconds: float) -> None:
        # The fastest of a few frames tells the grid's cost; the others met a busy machine.
        self._recent.append(seconds)
        if seconds > _LONGEST_FRAME / 2 or len(self._recent) >= 4:
            fastest, self._recent = min(self._recent), []
            if fastest > self._scene_seconds:
                self._level = min(self._level + 1, len(_DRAFT_CELLS) - 1)
            elif fastest < self._scene_seconds / 2:
                self._level = max(self._level - 1, 0)
