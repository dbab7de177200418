import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from support.programs import DATA

LINEAR = {"learner": "svm", "kernel": "linear"}


def sample(rows, seed=1):
    random = np.random.default_rng(seed)
    features = random.normal(size=(rows, 3))
    return features, (features[:, 0] - features[:, 1] + random.normal(size=rows) > 0).astype(int)


def test_a_matrix_trains_predicts_and_certifies(rb):
    stages = []
    model = rb.train(*sample(1000), **LINEAR, progress=lambda run: stages.append(run.progress))
    assert stages[-1] == 1
    assert model.run.fit.settings.kernel == rb.v1.KERNEL_LINEAR
    features, labels = sample(200_000, seed=2)
    auc = roc_auc_score(labels, model.predict(features))
    assert 0.8 < model.certificate.auc_lower_bound < auc
    assert model.certify(features, labels).certificate.holdout_auc == pytest.approx(auc)


@pytest.mark.filterwarnings("ignore:Column .Id. repeats")
def test_a_frame_gives_the_model_that_its_file_gives(rb, rankbound, frames, tmp_path):
    path = DATA / "uci" / "breast_cancer.csv"
    nulls = {"null_values": "NA"} if frames.__name__ == "polars" else {}
    frame = frames.read_csv(path, **nulls)
    model = rb.train(frame, "Class", positive="malignant", ignore="Id", **LINEAR)
    from_file = rb.train(path, "Class", positive="malignant", ignore=["Id"], **LINEAR)
    assert model.describe().digest == from_file.describe().digest

    model.save(tmp_path / "model.json")
    printed = rankbound("predict", "model.json", path).stdout.splitlines()[1:]
    scores = rb.load_model(tmp_path / "model.json").predict(frame[list(frame.columns)[::-1]])
    assert scores.tolist() == [float(line.split(",")[-1]) for line in printed]


def test_a_frames_categories_stay_categories(rb):
    import pandas

    codes = np.arange(900) % 3
    frame = pandas.DataFrame({"label": pandas.Categorical(codes)})
    model = rb.train(frame, codes == 1, feature="label", **LINEAR)
    assert roc_auc_score(codes == 1, model.predict(frame)) == 1


def test_training_leaves_only_the_model_on_the_server(rb, start_server):
    with rb.Connection(start_server().address) as connection:
        rb.train(*sample(300), **LINEAR, model_id="mine", server=connection)
        with pytest.raises(rb.InvalidArgumentError, match="positive="):
            rb.train(sample(300)[0], np.arange(300) % 3, server=connection)
        assert not connection.call(
            "DatasetService.ListDatasets", rb.v1.ListDatasetsRequest()
        ).datasets
        model = rb.Model("mine", server=connection)
        with pytest.raises(rb.InvalidArgumentError, match='"3"'):
            model.predict(np.ones((5, 2)))
        model.delete()
        with pytest.raises(rb.NotFoundError):
            model.describe()


def test_an_interrupt_cancels_the_run(rb):
    seen = []

    def interrupt(run):
        seen.append(run.name)
        raise KeyboardInterrupt

    with rb.Connection() as connection:
        with pytest.raises(KeyboardInterrupt):
            rb.train(*sample(100_000), kernel="rbf", progress=interrupt, server=connection)
        *_, last = connection.stream("TrainingService.WatchRun", rb.v1.GetRunRequest(name=seen[0]))
        assert last.state == rb.v1.RUN_STATE_CANCELLED
