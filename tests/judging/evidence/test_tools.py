import pytest

from judging.contract import Citation, Draft, Finding, ToolCall
from judging.evidence import citations
from judging.evidence.file_tools import use
from judging.evidence.index_cache import index_of
from judging.uploads import store
from rings.models import Team
from tournaments.files.attachments import manifest

LOG = "".join(f"{n} Größe 50% failed  {n * 10}\n" for n in range(1, 40_001))


@pytest.fixture
def files(db):
    team = Team.default()
    store(team, None, "secret.txt", b"Of another task")
    named = {"app.log": LOG, "Sales 2026.csv": "Shop,Sum\nA,1.5\nB,2\n"}
    return manifest([store(team, None, name, text.encode()) for name, text in named.items()])


def output(files, tool, **given):
    return use(files, ToolCall(tool=tool, **given)).text


def test_the_tools_say_what_there_is_and_when_they_cut(files):
    assert "sales_2026 has 2 rows: line (integer), shop (text), sum (number)" in output(
        files, "list"
    )
    assert output(files, "sql", query="SELECT SUM(sum) s FROM sales_2026") == "s\n3.5"
    found = output(files, "search", query='GRÖßE "50% failed"').split("\n")
    assert found[:2] == ["Lines that match: 40000", "app.log:1: 1 Größe 50% failed  10"]
    assert found[-1] == "[Cut here: only the first 20 are shown.]"
    assert output(files, "search", query="5_%") == "Lines that match: 0"
    read = output(files, "read", file="APP.log", line=39_999, lines=5).split("\n")
    assert (read[0][:12], read[-1]) == ("39999: 39999", "[The file ends at line 40000.]")
    assert output(files, "read", file="app.log").endswith("[Cut here, at line 30 of 40000.]")
    assert output(files, "sql", query="SELECT * FROM lines").endswith("first 50 rows are shown.]")
    assert "characters are not shown" in output(files, "sql", query="SELECT printf('%.9999c', 'x')")


def test_sql_reads_this_tasks_files_and_can_do_nothing_else(files, tmp_path, monkeypatch):
    assert "no file" in output(files, "read", file="secret.txt")
    assert output(files, "search", query="another") == "Lines that match: 0"
    for query in (
        f"ATTACH '{tmp_path}/other.db' AS other",
        f"VACUUM INTO '{tmp_path}/copy.db'",
        "DELETE FROM lines",
        "CREATE TEMP TABLE t (x)",
        "PRAGMA query_only = OFF",
        "SELECT * FROM pragma_database_list",
        "SELECT * FROM tournaments_run",
        "SELECT 1; DROP TABLE lines",
        "SELECT random()",
        "SELECT zeroblob(1000000000)",
    ):
        assert output(files, "sql", query=query).startswith(("Only SELECT", "SQL error")), query
    assert not list(tmp_path.iterdir())
    assert output(files, "sql", query="SELECT COUNT(*) n FROM lines") == "n\n40003"
    assert "not valid" in output(files, "sql", query="SELECT 'a' REGEXP '('")
    assert "no such column" in output(files, "sql", query='SELECT 1 FROM lines WHERE "txt" = 1')
    monkeypatch.setattr(index_of(files), "_seconds", 0.1)
    for endless in (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n",
        "SELECT printf('%.60c', 'a') || '!' REGEXP '^(a|aa)+$'",
    ):
        assert output(files, "sql", query=endless) == "The query was stopped after 0.1 seconds."


def test_the_citation_check(files):
    def check(**cited):
        found = Finding(statement="It failed.", certainty="low", citations=[Citation(**cited)])
        (found,) = citations.checked(files, Draft(text="x", findings=[found])).findings
        (cited,) = found.citations
        return cited.fault or (cited.found.mark, cited.line)

    assert check(file="app.log", quote="failed 399990", line=7) == ("quote", 39_999)
    assert check(file="App.log", quote="app.log:12: 12 Größe") == ("quote", 12)
    assert check(file="app.log", quote="Größe", line=500) == ("several", 500)
    assert check(file="app.log", quote="failed 70\n8 Größe…") == ("quote", 7)
    for untrue in "failed 39999 ", "0000 Größe 50% passed":
        assert "is not in app.log" in check(file="app.log", quote=untrue)
    assert "quotes nothing" in check(file="app.log", quote=" ")
    assert "no file" in check(file="secret.txt", quote="Of another task")

    # A query that was no step is run for the citation.
    count = "SELECT COUNT(*) FROM lines WHERE line > 100"
    assert check(query=f"-- Count\n{count}", result="39900") == ("rows", None)
    assert "is not a row" in check(query=count, result="3990")
    assert "no such table" in check(query="SELECT * FROM gone", result="1")
    assert check(query="SELECT 9999", result="9999") == ("no_files", None)
    assert check(query="unheard-of", result="No matches") == ("empty", None)
    assert check(query="399990", result="39999 Größe 50% failed 399990") == ("lines", None)


def test_twelve_investigations_at_once_each_keep_their_index(db):
    team = Team.default()
    tasks = [manifest([store(team, None, "a.log", b"%d\n" % n)]) for n in range(12)]
    assert [index_of(files) for files in tasks] == [index_of(files) for files in tasks]


def test_a_search_sees_through_ligatures_in_a_stored_file(db):
    files = manifest([store(Team.default(), None, "a.txt", "The ﬁnal oﬀer".encode())])
    for words in "final offer", "ﬁnal":
        assert output(files, "search", query=words).startswith("Lines that match: 1")
