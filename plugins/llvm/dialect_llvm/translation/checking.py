"""LLVM's verdict on the text, and the op that it is about.

Only LLVM knows its thousands of intrinsics and all the rules of its verifier, so it is asked wherever it is installed.
"""

import re
from collections.abc import Sequence
from importlib import import_module

from dialect_llvm.translation.scope import MARK, untranslatable
from dialect_llvm.translation.text import identifier
from dialecta.ir import Operation, StringAttr

_OLDEST_LLVM = 22
_SYNTAX_ERROR = re.compile(r"<string>:(\d+):\d+: error: (.*)")
_MENTION = re.compile(rf'!{MARK}(\d+) !(?:\d+|{{}})$|@(?:"[^"]*"|[-\w$.]+)')


def complaint_about(text: str) -> str | None:
    """What LLVM's parser or verifier says. None if they accept the text, or if there is no llvmlite to ask."""
    try:
        binding = import_module("llvmlite.binding")
    except ImportError:
        return None
    if binding.llvm_version_info[0] < _OLDEST_LLVM:
        return None
    try:
        with binding.create_context() as context, binding.parse_assembly(text, context) as module:  # freed in order
            module.verify()
    except RuntimeError as error:
        return str(error)
    except UnicodeDecodeError as error:  # it quotes a name that is not UTF-8
        return error.object.decode(errors="replace")
    return None


def refusal(module: Operation, text: str, marked: Sequence[Operation]) -> Exception:
    """The error for text that LLVM refuses, in which each instruction has a mark with its op's place in `marked`."""
    complaint = complaint_about(text) or ""
    if found := _SYNTAX_ERROR.search(complaint):
        reason, quoted = found[2], text.split("\n")[int(found[1]) - 1 :][:1]
    else:
        reason, *quoted = complaint.split("\n")
    names = [(op.attributes.get("sym_name"), op) for op in module.regions[0].entry]
    symbols = {identifier("@", name.value): op for name, op in names if isinstance(name, StringAttr) and name.value}
    for line in quoted:
        # An instruction's mark says more than the symbols that it uses.
        for mention in sorted(_MENTION.finditer(line), key=lambda mention: mention[1] is None):
            if (op := marked[int(mention[1])] if mention[1] else symbols.get(mention[0])) is not None:
                return untranslatable(op, reason)
    return untranslatable(module, reason)
