"""The flags of `dialecta-opt`, and its help."""

from __future__ import annotations

from dialecta._cli.flags import Arguments, Flag, natural, one_of
from dialecta._ir import registry
from dialecta._ir.context import Context
from dialecta._passes.manager import find_pass, pass_names
from dialecta._passes.passes import summary_of
from dialecta._plugins.flags import FileFlag
from dialecta._support.diagnostics import PluginError
from dialecta._syntax.options import PrintOptions

SPLIT_MARKER = "// -----"

FLAGS = [
    Flag("o", "Write to this file instead of the standard output", "-", "file"),
    Flag("pass-pipeline", "Run this pipeline, such as 'builtin.module(func.func(cse))'", None, "pipeline"),
    Flag("p", "The same as --pass-pipeline", None, "pipeline"),
    Flag("dump-pass-pipeline", "Print the pipeline before it runs"),
    Flag("allow-unregistered-dialect", "Accept ops, types and attributes of dialects that no plugin provides"),
    Flag("no-implicit-module", "Do not wrap the input in a module"),
    Flag("split-input-file", "Process the pieces between markers one by one", None, "marker", bare=SPLIT_MARKER),
    Flag("output-split-marker", "Put this between the pieces of the output", SPLIT_MARKER, "marker"),
    Flag(
        "verify-diagnostics",
        "Check diagnostics against expected-* comments",
        None,
        "all|only-expected",
        one_of("all", "only-expected"),
        "all",
    ),
    Flag("verify-each", "Verify the IR after each pass; on unless given =false", True),
    Flag("verify-roundtrip", "Check that the input prints to text that parses to the same IR"),
    Flag("emit-bytecode", "Write bytecode instead of text"),
    Flag("emit-bytecode-version", "Write this version of its format", None, "0..6", one_of(*"0123456")),
    Flag("mlir-very-unsafe-disable-verifier-on-parsing", "Do not verify the input"),
    Flag("mlir-disable-threading", "Run passes on one op at a time"),
    Flag("mlir-print-op-on-diagnostic", "Show the op in a note; on unless given =false", True),
    Flag("mlir-print-stacktrace-on-diagnostic", "Show the Python traceback behind a failure"),
    Flag("mlir-print-op-generic", "Print the generic form"),
    Flag("mlir-print-debuginfo", "Print locations"),
    Flag("mlir-pretty-debuginfo", "Print locations for people, in a form that cannot be parsed"),
    Flag("mlir-print-local-scope", "Print no aliases"),
    Flag("mlir-print-assume-verified", "Print the custom form even of IR that was not verified"),
    Flag("mlir-print-skip-regions", "Print {...} for regions"),
    Flag("mlir-print-value-users", "Print the users of each value in a comment"),
    Flag("mlir-print-unique-ssa-ids", "Give no two values the same name"),
    Flag("mlir-keep-names", "Print values and blocks under their names in the input"),
    Flag("mlir-use-nameloc-as-prefix", "Name values after their name locations"),
    Flag("mlir-elide-elementsattrs-if-larger", "Elide elements attributes with more elements", None, "count", natural),
    Flag("mlir-elide-resource-strings-if-larger", "Leave out resources with longer text", None, "count", natural),
    Flag(
        "mlir-print-elementsattrs-with-hex-if-larger",
        "Use hexadecimal for more elements; -1 for never",
        100,
        "count",
        int,
    ),
    Flag("jobs", "Run nested pipelines on this many workers", 1, "count", natural),
    Flag("mlir-print-ir-before", "Print the IR before these passes", [], "passes"),
    Flag("mlir-print-ir-after", "Print the IR after these passes", [], "passes"),
    Flag("mlir-print-ir-before-all", "Print the IR before each pass"),
    Flag("mlir-print-ir-after-all", "Print the IR after each pass"),
    Flag("mlir-print-ir-after-change", "Print the IR after a pass only if it has changed"),
    Flag("mlir-print-ir-after-failure", "Print the IR after a pass only if it has failed"),
    Flag("mlir-print-ir-module-scope", "Print the top-level op each time"),
    Flag("mlir-print-ir-tree-dir", "Print the IR to files under this folder", None, "folder"),
    Flag("mlir-timing", "Report how long each pass took"),
    Flag("mlir-timing-display", "How to arrange that report", "tree", "list|tree", one_of("list", "tree")),
    Flag("mlir-pass-statistics", "Report what each pass counted"),
    Flag(
        "mlir-pass-statistics-display",
        "How to arrange that report",
        "pipeline",
        "list|pipeline",
        one_of("list", "pipeline"),
    ),
    Flag("mlir-pass-pipeline-crash-reproducer", "If a pass fails, write a reproducer to this file", None, "file"),
    Flag("mlir-pass-pipeline-local-reproducer", "Make that a reproducer of the failing pass alone"),
    Flag("mlir-generate-reproducer", "Write a reproducer of this run to this file", None, "file"),
    Flag("run-reproducer", "Run the pipeline that the input holds"),
    Flag("report", "Write a page with each pass's diff, time and patterns", None, "file.html"),
    Flag("show-dialects", "List the available dialects, and exit"),
    Flag("list-passes", "List the available passes, and exit"),
    Flag("help", "Show this help, and exit"),
    Flag("version", "Show the version, and exit"),
]


def plugin_flag_names(context: Context) -> list[str]:
    names = {name for known in context._registries for name in known._names(registry.FLAGS)}
    return sorted(names.difference([flag.name for flag in FLAGS]))


def plugin_flag(context: Context, name: str) -> FileFlag:
    flags: list[FileFlag] = [flag for known in context._registries for flag in known._find(registry.FLAGS, name)]
    return flags[-1]


def print_options(arguments: Arguments) -> PrintOptions:
    return PrintOptions(
        large_elements_limit=arguments["mlir-elide-elementsattrs-if-larger"],
        large_resource_limit=arguments["mlir-elide-resource-strings-if-larger"],
        enable_debug_info=arguments["mlir-print-debuginfo"],
        pretty_debug_info=arguments["mlir-pretty-debuginfo"],
        print_generic_op_form=arguments["mlir-print-op-generic"],
        use_local_scope=arguments["mlir-print-local-scope"],
        use_name_loc_as_prefix=arguments["mlir-use-nameloc-as-prefix"],
        assume_verified=arguments["mlir-print-assume-verified"],
        skip_regions=arguments["mlir-print-skip-regions"],
        hex_elements_limit=arguments["mlir-print-elementsattrs-with-hex-if-larger"],
        print_value_users=arguments["mlir-print-value-users"],
        print_unique_ssa_ids=arguments["mlir-print-unique-ssa-ids"],
    )


def _row(usage: str, help: str) -> str:
    return f"{usage:<48} {help}".rstrip() + "\n"


def passes_text(context: Context) -> str:
    rows = []
    for name in pass_names(context):
        try:
            definition = find_pass(context, name)
        except PluginError as error:
            rows.append(_row(f"  --{name}", f"Unavailable: {error}"))
            continue
        rows.append(_row(f"  --{name}", summary_of(definition)))
        for flag, option in sorted(definition._options.items()):
            rows.append(_row(f"      {option.text(option.default) or flag + '=...'}", option.help))
    return "".join(rows)


def help_text(program: str, context: Context) -> str:
    flags = list(FLAGS)
    for name in plugin_flag_names(context):
        try:
            flags.append(Flag(name, plugin_flag(context, name).help, None, "file"))
        except PluginError as error:
            flags.append(Flag(name, f"Unavailable: {error}", None, "file"))
    return (
        f"USAGE: {program} [options] [passes] [input file]\n\n"
        "Reads MLIR, runs passes on it, and prints it. Flags take one dash or two.\n\n"
        f"Available Dialects: {', '.join(context.available_dialects)}\n\n"
        f"OPTIONS:\n{''.join([_row('  ' + flag.usage, flag.help) for flag in flags])}\n"
        f"PASSES, with options as in --canonicalize='top-down=false max-iterations=3':\n{passes_text(context)}"
    )
