"""The operators of RUN lines."""

import pytest

from dialecta._testing.run_lines import RunFailure, run_file, run_pipeline


def outputs(folder, line):
    found = []
    (folder / "a test.mlir").write_text(f"// RUN: {line}\n")
    run_file(folder / "a test.mlir", folder / "a > b", lambda pipeline: found.append(run_pipeline(pipeline).decode()))
    return found


@pytest.mark.parametrize(
    ("line", "last"),
    [
        ("echo one > %t && tr o O < %t", "One\n"),
        ("echo one > %t; cat %t;", "one\n"),
        ("echo one > %t | cat", ""),
        ("echo one > %t ; false && echo two > %t ; cat %t", "one\n"),
        ("echo '>' \";\" '&&' vector<4xi8> a;b", "> ; && vector<4xi8> a;b\n"),
    ],
)
def test_operators(tmp_path, line, last):
    assert outputs(tmp_path, line)[-1] == last


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("false && true", "status 1"),
        ("true ; false", "status 1"),
        ("true &&", "empty command"),
        ("true >", "no file after '>'"),
        ("cat < %t", "No such file"),
        ("echo 'one", "unfinished quotation"),
    ],
)
def test_failures(tmp_path, line, message):
    with pytest.raises(RunFailure, match=message):
        outputs(tmp_path, line)
