from svmstudio.session.files.catalogue import shipped_lessons


def lesson_file(words):
    """The shipped lesson that has these words in its file's name."""
    (path,) = [path for path in shipped_lessons() if words in path.name]
    return path
