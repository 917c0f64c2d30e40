"""What a listener can ask to hear about."""

from enum import Flag, auto


class Change(Flag):
    DATA = auto()
    RECIPE = auto()
    MODELS = auto()  # anything in the list of models: a recipe, a name, which are shown or chosen
    PLANE = auto()  # other data or other columns: what was on the canvas no longer applies
    VIEW = auto()  # the plane that is shown, or what is known about its truthfulness
    SLOTS = auto()  # which models are on the canvases, or which of them is chosen
    OUTCOME = auto()
    BESIDE = auto()  # the outcome of a model that is shown beside the chosen one
    COMPARISON = auto()  # whose disagreement is drawn, or how true each canvas's shading is
    SCORE = auto()  # on unseen rows, of any model
    DRAG_END = auto()
    SELECTION = auto()  # of rows, or of the class to draw with
    PROGRESS = auto()
    MESSAGES = auto()
    READING = auto()
    PREVIEW = auto()
    TUNING = auto()
    EVALUATION = auto()
    IMPORT = auto()
    PROJECT = auto()  # its file, the recent files, or the work on offer after a crash
    LOOK = auto()  # a project has brought its own layers and zoom
    VIEWPORT = auto()  # after a pan, a zoom or a change of the canvas's size
    AIDS = auto()  # which teaching aids are on, and their settings
    SKETCH = auto()  # what they draw on the canvas
    LESSON = auto()
    RESPONSE = auto()  # to a step's exercise
    NOTATION = auto()  # whose symbols are shown
