import threading

from svmstudio.data.samples.real import RealSample
from svmstudio.session.project.file import read_project, write_project


def test_one_loads_on_a_worker_opens_on_a_true_view_and_keeps_its_credit(
    user, monkeypatch, tmp_path
):
    threads, load = [], RealSample.table
    monkeypatch.setattr(
        RealSample, "table", lambda real: threads.append(threading.current_thread()) or load(real)
    )
    user.sample("Iris flowers")
    assert [thread is threading.main_thread() for thread in threads] == [False]
    assert user.workspace.viewing.appraisal.agreement.share > 0.95
    write_project(path := tmp_path / "iris.svmstudio", user.workspace.saving.state())
    user.sample("Moons")
    assert "Fisher" not in user.window.data.summary.text()
    user.workspace.restore(read_project(path), path)
    user.settle()
    assert "Fisher" in user.window.data.summary.text()
