"""`--symbol-privatize`"""

from dialect_builtin.passes.symbols import is_symbol
from dialecta.ir import Operation, SymbolTable
from dialecta.passmanager import Pass, option


class SymbolPrivatize(Pass, name="symbol-privatize"):
    """Make the symbols directly inside the op private"""

    exclude: list[str] = option(default=[], help="The names of the symbols to leave as they are")

    def run(self, op: Operation) -> None:
        excluded = set(self.exclude)
        for symbol in [inner for region in op.regions for block in region for inner in block if is_symbol(inner)]:
            if SymbolTable.get_symbol_name(symbol).value not in excluded:
                SymbolTable.set_visibility(symbol, "private")
