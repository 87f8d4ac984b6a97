import json
import os
import resource
import subprocess
import sys


def rows(output):
    return [json.loads(line) for line in output.splitlines()]


def test_the_main_job(empty, sources, wsd):
    assert rows(wsd("info", "--json"))[0]["loaded"] is False
    assert "11 rows read, 11 kept" in wsd(
        "load", *(f"--{name}={path}" for name, path in sources.items())
    )
    assert "airplane.n.01" in wsd("tag", "The plane took off.")
    assert rows(wsd("info", "--json"))[0]["linking"]["method"] == "learned"
    assert "7 COMMONSENSE edges" in wsd("disambiguate-conceptnet", "--method", "profile")
    assert rows(wsd("query", "MATCH ()-[e:COMMONSENSE]->() RETURN count(e) AS n", "--json")) == [
        {"n": 7}
    ]


def test_offsets_count_from_after_the_byte_order_mark_with_line_ends_kept(built, wsd, tmp_path):
    data = "\ufeff🎉\r\nA goose".encode()
    (tmp_path / "texts" / "deeper").mkdir(parents=True)
    for name in ("b.txt", "deeper/a.txt", ".hidden"):
        (tmp_path / "texts" / name).write_bytes(data)
    tags = rows(wsd("tag", "--json", "--file", tmp_path / "texts")) + rows(
        wsd("tag", "--json", stdin=data)
    )
    names = [
        str(tmp_path / "texts" / "b.txt"),
        str(tmp_path / "texts" / "deeper" / "a.txt"),
        "<stdin>",
    ]
    assert [(tag["document"], tag["start"], tag["end"]) for tag in tags] == [
        (name, 5, 10) for name in names
    ]
    assert {"text", "lemma", "pos", "sense_key", "synset", "gloss", "probability"} <= set(tags[0])


def test_link_prints_a_row_for_each_row(built, wsd, tmp_path):
    (tmp_path / "mine.tsv").write_text(
        "relation\tstart\tend\tweight\nIsA\tzorblat\tgoose\tnone\n" * 2
    )
    first, second = rows(wsd("link", tmp_path / "mine.tsv", "--json"))
    assert first == second
    assert (first["start_key"], first["end_key"], first["accepted"]) == (
        None,
        "goose%1:05:00::",
        False,
    )


def test_escape_codes_do_not_reach_the_terminal(built, wsd):
    assert wsd("query", "RETURN 'a\x1b[2J' AS text") == "text\na\\x1b[2J\n"


def test_bad_input_gets_a_message(wsd, tmp_path):
    wsd("tag", "--file", tmp_path / "missing", fails="missing: No such file")
    wsd("tag", stdin=b"ok\ncaf\xe9", fails="<stdin>, line 2: not UTF-8")
    wsd("tag", "a", "--paper", fails="needs --method gm or extgm")
    wsd("tag", "a", "--alternatives", "9", fails="--alternatives needs --json")
    wsd("tag", "a", "--per-document", "--format", "csv", fails="--per-document or --format")
    wsd("tag", "a", "--encoding", "cp1252", fails="are for --file or standard input")
    wsd("tag", "a", "--min-probability", "2", fails="must be from 0 to 1")
    wsd("load", "--conceptnet", "5.6", fails="or 4 or 5.7 or none")
    wsd("query", "RETURN 1", fails="Run `wsd load` first")
    wsd("export", tmp_path / "out.xyz", fails="Give --format")


def test_arguments_that_are_not_text_get_a_message(built, wsd):
    wsd("query", "RETURN 'caf\udce9'", fails="not UTF-8")
    wsd("reject", "IsA", "caf\udce9", "thing", fails="not UTF-8")


def test_an_output_keeps_its_permissions_its_link_and_its_redirection(built, wsd, tmp_path):
    private, link = tmp_path / "private", tmp_path / "link.tsv"
    private.touch(0o600)
    link.symlink_to(private)
    wsd("export", link)
    assert (link.is_symlink(), private.stat().st_mode & 0o777) == (True, 0o600)
    assert private.read_text().startswith("relation\t")
    with (tmp_path / "redirected").open("w+") as file:
        command = [sys.executable, "-m", "sensegraph", "export", "--format=tsv", "/dev/fd/1"]
        subprocess.run(command, stdout=file, check=True)
        assert file.read() == private.read_text()


def test_tagging_leaves_no_trace_of_telemetry(built, wsd, tmp_path):
    wsd("tag", "a goose")
    (tmp_path / "user").mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "WSD_HOME")}
    assert "goose.n.01" in wsd("tag", "a goose", env=kept | {"HOME": str(tmp_path / "user")})
    assert not list((tmp_path / "user").iterdir())


def test_the_graph_opens_under_a_cap_on_address_space(built, wsd):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (16 << 30, 16 << 30))

    assert wsd("query", "RETURN 1 AS n", preexec_fn=cap) == "n\n1\n"


def test_help_imports_nothing_heavy():
    code = "import sys, sensegraph.cli; print(*{'numpy', 'ladybug', 'neo4j'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
