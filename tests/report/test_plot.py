import matplotlib
import pytest
from click.testing import CliRunner
from report.grids import matrix

from vsmeval.api.leaderboard import plot
from vsmeval.cli import cli
from vsmeval.errors import UsageError, VsmevalError
from vsmeval.report import figures
from vsmeval.report.results import Results
from vsmeval.results import folder


@pytest.fixture(scope="module")
def results():
    return Results(
        matrix(["posmi", "mi"], ["correlation", "jsd"], ["men", "ws353"], window=[4, "sentence", 1], seed=[0])
    )


def test_the_heat_map_holds_the_other_settings_at_the_best_models(results):
    window = results.aggregates[0].model["window"]
    (axes,) = plot(results, figure="heatmap")["heatmap"].axes
    rows, columns = (
        [label.get_text() for label in axis.get_ticklabels()] for axis in (axes.yaxis, axes.xaxis)
    )
    assert (rows, columns) == (["posmi", "mi"], ["correlation", "jsd"])
    for text in axes.texts:
        j, i = text.get_position()
        score = results.standing(f"weight={rows[i]},metric={columns[j]},window={window}").score_all
        assert text.get_text() == ("–" if score is None else f"{score:.2f}"[1:])
    assert len(axes.texts) == 4


def test_a_small_follow_up_study_does_not_displace_the_full_heat_map():
    full = matrix(["none", "tfidf", "okapi"], ["cosine", "dice"], ["men"])
    follow_up = matrix(["posmi", "none"], ["correlation", "cosine"], ["men"], window=[4])
    (axes,) = plot(Results(full + follow_up), figure="heatmap")["heatmap"].axes
    assert len(axes.texts) == 6


def test_a_curve_follows_the_best_model_along_one_setting(results):
    (axes,) = plot(results, figure="window")["window"].axes
    standings = [results.standing(f"weight=posmi,metric=correlation,window={w}") for w in (1, 4, "sentence")]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["1", "4", "sentence"]
    assert [list(line.get_ydata()) for line in axes.lines] == [
        [standing.score_all for standing in standings],
        *([standing.results[name].score_all for standing in standings] for name in ("men", "ws353")),
    ]


def test_a_plugins_own_parameter_leaves_the_other_plugins_on_the_map():
    rows = matrix(["posmi"], ["cosine", "dice"], ["men"], **{"posmi.alpha": [0.75, 1.0]})
    drawn = plot(Results(rows + matrix(["none"], ["cosine", "dice"], ["men"])))
    assert list(drawn) == ["heatmap", "ranking", "posmi.alpha"]
    assert "–" not in [text.get_text() for text in drawn["heatmap"].axes[0].texts]


def test_a_wide_range_is_spaced_by_logarithm():
    (axes,) = figures.curves({"a": [(1000, 0.1), (100000, 0.3), (10000, 0.2)]}, "contexts", "score").axes
    first, middle, last = axes.lines[0].get_xdata()
    assert middle - first == pytest.approx(last - middle)
    assert [label.get_text() for label in axes.get_xticklabels()] == ["1k", "10k", "100k"]


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_files_are_repeatable_and_leave_the_users_settings_alone(results, tmp_path, suffix, start):
    paths = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    plot(results, out=paths[0])
    with matplotlib.rc_context({"font.size": 30}):
        plot(results, out=paths[1])
        assert matplotlib.rcParams["font.size"] == 30
    first, second = (path.read_bytes() for path in paths)
    assert first.startswith(start) and first == second
    assert b"/Type3" not in first


def test_the_command_fills_a_folder_and_no_name_leads_out_of_it(tmp_path):
    folder.save(tmp_path / "results", matrix(["posmi"], ["cosine"], ["men"], **{"../up": [1, 2]}))
    words = ["plot", str(tmp_path / "results"), "--out", str(tmp_path / "out"), "--format", "svg"]
    assert CliRunner().invoke(cli, words).exit_code == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["_._up.svg", "ranking.svg"]


def test_wrong_requests_are_explained(results, tmp_path):
    with pytest.raises(UsageError, match="Did you mean window"):
        plot(results, figure="windw")
    with pytest.raises(UsageError, match="figure format 'gif'"):
        plot(results, out=tmp_path / "a.gif")
    with pytest.raises(UsageError, match="does not match"):
        plot(results, out=tmp_path / "a.png", format="pdf")
    with pytest.raises(UsageError, match="one figure"):
        plot(results, out=tmp_path / "a.png", figure="heatmap,window")
    with pytest.raises(VsmevalError, match="nothing to draw"):
        plot(results, select="best")
