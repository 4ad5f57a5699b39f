"""Talks to `dialecta lsp` as an editor does, through pygls's client."""

import asyncio
import itertools
import os
import re
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

from dialecta.ir import Context, Module

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
URIS = (f"file:///project/{number}.mlir" for number in itertools.count())


class Editor:
    """In a text that it opens, « and » are around the places that a test expects, and ‸ is the cursor."""

    def __init__(self, encoding="utf-16", *flags, **environment):
        self.loop, self.client, self.encoding = asyncio.new_event_loop(), LanguageClient("test", "1"), encoding
        self.published = asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))
        command = str(Path(sys.executable).with_name("dialecta"))
        self.run(self.client.start_io(command, "lsp", *flags, env={**os.environ, **environment}))
        general = types.GeneralClientCapabilities(position_encodings=[encoding])
        answer = self.ask("initialize", types.InitializeParams(types.ClientCapabilities(general=general)))
        assert answer.capabilities.position_encoding == encoding

    def run(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, 120))

    def ask(self, method, params):
        async def request():
            return await self.client.protocol.send_request_async(method, params)

        return self.run(request())

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.ask("shutdown", None)
        self.client.exit(None)
        assert self.run(self.client._server.wait()) == 0
        self.run(self.client.stop())
        self.loop.close()

    def _set_text(self, marked):
        def position(mark):
            lines = re.split("\r\n|\n", re.sub("[«»‸]", "", marked[: mark.start()]))
            codec, unit = CODECS[self.encoding]
            return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // unit)

        starts, ends, cursors = ([position(mark) for mark in re.finditer(sign, marked)] for sign in "«»‸")
        self.marked = [types.Range(*pair) for pair in zip(starts, ends, strict=True)]
        self.text, self.cursor = re.sub("[«»‸]", "", marked), next(iter(cursors), None)

    def open(self, marked):
        self._set_text(marked)
        self.file, self.version = types.TextDocumentIdentifier(next(URIS)), 1
        item = types.TextDocumentItem(self.file.uri, "mlir", 1, self.text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return self

    def change(self, marked):
        self._set_text(marked)
        self.version += 1
        file = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.file.uri)
        change = types.TextDocumentContentChangeWholeDocument(self.text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(file, [change]))
        return self

    def diagnostics(self):
        while True:
            published = self.run(self.published.get())
            if published.uri == self.file.uri and published.version in (self.version, None):
                return list(published.diagnostics)

    def hover(self):
        found = self.ask("textDocument/hover", types.HoverParams(self.file, self.cursor))
        return found and found.contents.value.removeprefix("```mlir\n").removesuffix("\n```")

    def definition(self):
        return self.ask("textDocument/definition", types.DefinitionParams(self.file, self.cursor))

    def references(self, with_definition=True):
        params = types.ReferenceParams(types.ReferenceContext(with_definition), self.file, self.cursor)
        return [each.range for each in self.ask("textDocument/references", params)]

    def completions(self):
        found = self.ask("textDocument/completion", types.CompletionParams(self.file, self.cursor))
        return {item.label: item for item in found.items} if found else {}

    def renamed(self, name):
        edit = self.ask("textDocument/rename", types.RenameParams(self.file, self.cursor, name))
        lines = self.text.split("\n")
        for each in reversed(edit.changes[self.file.uri]):
            start, end = each.range.start, each.range.end
            lines[start.line] = lines[start.line][: start.character] + each.new_text + lines[end.line][end.character :]
        return "\n".join(lines)


@pytest.fixture(scope="module")
def editor():
    with Editor() as editor:
        yield editor


def test_diagnostics_follow_the_text(editor):
    (error,) = editor.open("func.func @f(%a: i32) {\n  arith.addi «%a», %a : i64\n}").diagnostics()
    assert (error.range, error.severity) == (editor.marked[0], types.DiagnosticSeverity.Error)
    assert "expects different type" in error.message
    assert [(note.message, note.location.range.start.character) for note in error.related_information] == [
        ("prior use here", 13)
    ]
    assert editor.change("func.func @f(").change("func.func private @f()").diagnostics() == []
    assert len(editor.change("}").diagnostics()) == 1
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.file))
    assert editor.diagnostics() == []


def test_pieces_are_checked_apart(editor):
    text = "func.func private @f()\n// -----\nfunc.func private @f()\n// -----\n«arith.adi»\n// -----\n«func.return»\n"
    assert [each.range for each in editor.open(text).diagnostics()] == editor.marked
    assert [each.range for each in editor.change("\n\n" + text).diagnostics()] == editor.marked


def test_an_op_with_a_location_is_blamed_where_it_is_written(editor):
    text = '#l = loc("m.py":9:9)\nfunc.func @f(%a: i32 loc(#l)) {\n  «return» %a : i32 loc("-":1:1)\n} loc(#l)'
    assert [each.range for each in editor.open(text).diagnostics()] == editor.marked
    assert [each.range for each in editor.open("module {} loc(«#missing»)").diagnostics()] == editor.marked


@pytest.mark.parametrize("encoding", CODECS)
def test_columns_in_each_encoding(encoding):
    text = '\ufeff// \u2028\x0c\r\nfunc.func @f() attributes {s = "é😀字"} { «%a» = "x.y"() {t = "😀"} : () -> i8\r\n'
    with Editor(encoding, "--allow-unregistered-dialect") as editor:
        editor.open(text + '"x.z"() {t = "😀😀é"} : () -> () "x.z"(«‸%a») : (i8) -> ()\r\n}')
        assert (editor.diagnostics(), editor.references(), editor.hover()) == ([], editor.marked, "%a : i8")
        editor.open(text + '"x.z"() {t = "😀é"} : () -> () "x.z"(«%b») : (i8) -> ()\r\n}')
        assert [each.range for each in editor.diagnostics()] == editor.marked[1:]


# The first place that is marked is the definition, unless ‸ is in that.
REFERENCES = {
    "functions": "func.func @f(«%a»: i1) { cf.assert «%a‸», \"%a\" // %a\n %ab = arith.ori «%a», «%a» : i1 }\nfunc.func @g(%a: i1) {}",
    "loops": "func.func @f(%n: index) {\n scf.for «%i» = %n to %n step %n { scf.for %j = «‸%i» to %n step %n {} }\n scf.for %i = %n to %n step %n {}\n}",
    "a later namesake": "func.func @f(%n: index) {\n scf.forall («%i») in (%n) { arith.addi «‸%i», %n : index }\n %i = arith.addi %n, %n : index\n}",
    "a use before": "func.func @f() {\n cf.br ^b\n^a:\n scf.if «%c» {}\n return\n^b:\n «‸%c» = arith.constant true\n cf.br ^a\n}",
    "inner and outer": "%x = scf.execute_region -> i1 {\n «%x» = arith.constant true\n scf.yield «%‸x» : i1\n}\ncf.assert %x, \"\"",
    "two regions": "scf.while («%a» = %x) : (i1) -> i1 {\n scf.condition(«‸%a») «%a» : i1\n} do {\n^bb0(%a: i1):\n scf.yield %a : i1\n}",
    "shared arguments": "stablehlo.while(«%a» = %x) : tensor<i1>\n cond { stablehlo.return «%a» : tensor<i1> } do { stablehlo.return «‸%a» : tensor<i1> }",
    "groups": "«%r»:2 = arith.mului_extended %a, %a : i8\narith.addi «%r»#0, «%r»#‸1 : i8",
    "blocks": "func.func @f() {\n cf.br «^a»\n«^‸a»:\n scf.execute_region {\n ^a:\n scf.yield }\n \"cf.br\"()[«^a»] : () -> ()\n}",
    "symbols": 'func.func private «@f»()\nmodule @m { func.func private @f() }\nfunc.func @g() attributes {a = @m::@f, b = «@"f"»} { call «@‸f»() : () -> () }',
    "nested symbols": "func.func private @f()\nmodule @m { func.func private «@f»() }\nmodule attributes {x.a = @m::«@‸f», x.b = @f} {}",
    "generic symbols": '"func.func"() <{function_type = () -> (), sym_name = «"f"»}> ({}) : () -> ()\nfunc.call «‸@f»() : () -> ()',
    "aliases": "«!t» = i32\n!tt = tuple<«!‸t»>\nfunc.func private @f(«!t», !tt)",
    "errors": "func.func @e(%a: i1) {\n nonsense (( \"\nfunc.func @f(«%a»: i8) {\n %b = arith.addi «%a»,\n no.such «‸%a»\n",
    "pieces": "%a = ub.poison : i8\n// -----\n«%a» = ub.poison : i8\narith.addi «%a», «‸%a» : i8",
}  # fmt: skip


@pytest.mark.parametrize("text", REFERENCES.values(), ids=REFERENCES)
def test_definitions_and_references(editor, text):
    assert editor.open(text).references() == editor.marked
    is_at_definition = "‸%c»" in text or "^‸a»" in text
    definition = editor.marked[1 if is_at_definition else 0]
    assert editor.definition().range == definition
    assert editor.references(with_definition=False) == [each for each in editor.marked if each != definition]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("%c = arith.cmpi eq, %missing, %b : vector<4xi8>\nbroken(\narith.ori ‸%c", "%c : vector<4xi1>"),
        ("!e = f32\n!t = tensor<2x!e>\nfunc.func @f(%a: !t loc(#later)) { oops ‸%a }", "%a : tensor<2xf32>"),
        ("func.func @f() {\n %r‸ = call @g() : () -> i8\n}", "%r : i8"),
        ("scf.for %i = %a to %a step %a iter_args(%s = %z) -> f16 { scf.yield ‸%s : f16 }", "%s : f16"),
        ("affine.for ‸%i = max affine_map<() -> (0, 1)>() to 4 { ? }", "%i : index"),
        ("func.func @f() {\n^a(%x: i1, %y: (i1) -> i2):\n return ‸%y", "%y : (i1) -> i2"),
        ('%a, ‸%b:2 = "x.y"() : () -> (i1, i2, i3)', "%b#0 : i2\n%b#1 : i3"),
        ('%a, %b:2 = "x.y"() : () -> (i1, i2, i3)\n"x.z"(‸%b#1)', "%b#1 : i3"),
        ("‸%m = linalg.map { arith.negf {x} } ins(%a : tensor<f32>) outs(%a : tensor<f32>)", "%m : tensor<f32>"),
        ("func.func @f(%a: i1) { return }\nfunc.call @‸f", "func.func @f(%a: i1)"),
        (
            "‸%s = stablehlo.reduce(%a init: %z) applies stablehlo.add across dimensions = [0] : (tensor<2xi8>, tensor<i8>) -> tensor<i8>",
            "%s : tensor<i8>",
        ),
        (
            "llvm.func @f(‸%p: !llvm.ptr {x.y = !llvm.struct<(i8)>, x.z = #llvm.linkage<weak>}) { llvm.return }",
            "%p : !llvm.ptr",
        ),
        ("‸%a = arith.addi %b", None),
        ("// ‸%a arith.addi", None),
    ],
)
def test_hover(editor, text, expected):
    assert editor.open(text).hover() == expected


@pytest.mark.parametrize("op", ["ret‸urn", "func.‸return", '"func.‸return"() : () -> ()'])
def test_hover_on_an_op(editor, op):
    text = editor.open(f"func.func @f() {{ {op} }}").hover()
    assert text.startswith("### `func.return`") and "Terminator" in text


def test_outline(editor):
    editor.open('module {\n module @m {\n  memref.global "private" @g : memref<i8>\n  func.func @"a b"() { ?? }\n }\n}')
    (module,) = editor.ask("textDocument/documentSymbol", types.DocumentSymbolParams(editor.file))
    assert [(each.name, each.detail, each.kind.name, each.range.end.line) for each in (module, *module.children)] == [
        ("@m", "builtin.module", "Module", 4),
        ("@g", "memref.global", "Variable", 2),
        ("@a b", "func.func", "Function", 3),
    ]


def test_completion(editor):
    offers = editor.open("func.func @f() {\n  %a = «arith.ad‸»\n}").completions()
    assert offers["arith.addi"].text_edit.range == editor.marked[0] and all(
        each.startswith("arith.") for each in offers
    )
    assert "`arith.addi`" in editor.ask("completionItem/resolve", offers["arith.addi"]).documentation.value
    assert {"return", "arith", "linalg"} <= editor.open("func.func @f() {\n  ‸").completions().keys()
    assert "transform.loop.unroll" in editor.open("transform.‸").completions()
    for text in ("// note: arith.‸", "arith.addi %a‸", "nothing.‸"):
        assert editor.open(text).completions() == {}


def test_a_dialect_is_loaded_when_its_name_is_typed_and_may_be_broken(tmp_path):
    (info := tmp_path / "dialect_noisy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: dialect-noisy\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[dialecta.dialects]\nnoisy = dialect_noisy\n")
    (tmp_path / "dialect_noisy.py").write_text("print('hello')\nopen(__file__ + '.loaded', 'w').close()\n1 / 0\n")
    with Editor(PYTHONPATH=str(tmp_path)) as editor:
        assert "noisy" in editor.open("‸").completions() and not list(tmp_path.glob("*.loaded"))
        assert editor.change("noisy.‸").completions() == {} and list(tmp_path.glob("*.loaded"))
        assert "ZeroDivisionError" in editor.diagnostics()[0].message


PROGRAM = """
func.func @twice(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  cf.br ^done(%sum : i32)
^done(%y: i32):
  cf.br ^exit
^exit:
  return %y : i32
}
"func.func"() <{function_type = (i32) -> i32, sym_name = "main"}> ({
^done(%z: i32):
  %sum = func.call @twice(%z) : (i32) -> i32
  %f = func.constant @main : (i32) -> i32
  func.return %sum : i32
}) : () -> ()
"""


@pytest.mark.parametrize(
    ("old", "new", "written", "count"),
    [("%x", "z", "%z", 3), ("%sum", "%7", "%7", 2), ("^done", "end", "^end", 2), ("@twice", "a b", '@"a b"', 2)],
)
def test_rename(editor, old, new, written, count):
    text = editor.open(PROGRAM.replace(old, "‸" + old, 1)).renamed(new)
    assert text == PROGRAM.replace(old, written, count)
    Module.parse(text, Context())


def test_rename_a_symbol_in_the_generic_form(editor):
    assert editor.open(PROGRAM.replace("@main", "@‸main")).renamed("@start") == PROGRAM.replace("main", "start")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("%x", "y", "in use"),
        ("^done", "^exit", "in use"),
        ("@twice", "main", "in use"),
        ("%x", "1a", "not a valid"),
        ("@twice", "", "not a valid"),
        ("arith", "x", "no value"),
    ],
)
def test_a_rename_that_would_break_the_file_is_refused(editor, old, new, reason):
    with pytest.raises(JsonRpcException, match=reason):
        editor.open(PROGRAM.replace(old, "‸" + old, 1)).renamed(new)


def test_any_part_of_a_file_gets_answers(editor):
    for cut in range(0, len(PROGRAM), 7):
        for text in (PROGRAM[:cut] + "‸", "‸" + PROGRAM[cut:]):
            editor.open(text).hover(), editor.completions()
            assert (editor.definition() is None) == (editor.references() == [])
            editor.ask("textDocument/documentSymbol", types.DocumentSymbolParams(editor.file))


@pytest.mark.parametrize(("depth", "errors"), [(1500, 0), (3000, 1)])
def test_deep_nesting(editor, depth, errors):
    editor.open("module {\n" * depth + "‸%a = ub.poison : i8\n" + "}\n" * depth)
    assert (len(editor.diagnostics()), editor.hover()) == (errors, "%a : i8")
