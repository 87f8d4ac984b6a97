from sensegraph.writers.output import table


def test_columns_align_by_the_width_of_their_characters(capsys):
    table(("word", "n"), [("銀行家", 1), ("cafe\u0301", 2)])
    assert capsys.readouterr().out == "word    n\n銀行家  1\ncafe\u0301    2\n"


def test_a_terminals_lines_are_cut_to_its_width(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "5")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    table((), [("銀行家",), ("banker",), ("bank",)], clip=True)
    assert capsys.readouterr().out == "銀行…\nbank…\nbank\n"
