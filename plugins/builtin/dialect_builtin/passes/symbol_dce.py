"""`--symbol-dce`"""

from collections.abc import Iterator

from dialect_builtin.passes.symbols import is_discardable, is_symbol, members, references, require_symbol_table
from dialecta.dialects.ext import IsSymbolTable
from dialecta.ir import Operation, SymbolRefAttr, SymbolTable, WalkOrder, WalkResult
from dialecta.passmanager import Pass


class SymbolDCE(Pass, name="symbol-dce"):
    """Erase the symbols that no visible symbol refers to, directly or through others"""

    def run(self, op: Operation) -> None:
        require_symbol_table(op, "SymbolDCE")
        dead = _Liveness(op).dead_symbols()
        for symbol in dead:
            symbol.erase()
        self.count("num-dce'd", len(dead))
        if not dead:
            self.preserve_all()


class _Liveness:
    def __init__(self, root: Operation) -> None:
        self._is_hidden: dict[Operation, bool] = {}  # for each live table: whether all uses of its symbols are in sight
        self._live: set[Operation] = set()
        self._pending: list[tuple[Operation, Operation]] = []  # a live op, and the table that it is in
        self._enter(root, root.parent is None)

    def dead_symbols(self) -> list[Operation]:
        while self._pending:
            op, table = self._pending.pop()
            for inner in _outermost_tables(op):
                self._enter(inner, self._is_hidden[table])
            for reference in references(op):
                for symbol, home in _along(table, reference):
                    self._keep(symbol, home)
                    if symbol.has_trait(IsSymbolTable):
                        self._enter(symbol, self._is_hidden[home])
        return [op for table in self._is_hidden for op in members(table) if op not in self._live]

    def _enter(self, table: Operation, is_in_hidden: bool) -> None:
        if table in self._is_hidden:
            return
        is_hidden = is_in_hidden or not is_symbol(table) or SymbolTable.visibility_of(table) == "private"
        self._is_hidden[table] = is_hidden
        for op in members(table):
            if not is_discardable(op, is_hidden):
                self._keep(op, table)

    def _keep(self, op: Operation, table: Operation) -> None:
        if op not in self._live:
            self._live.add(op)
            self._pending.append((op, table))


def _along(table: Operation, reference: SymbolRefAttr) -> Iterator[tuple[Operation, Operation]]:
    """Each symbol that a part of `reference` names, with its table. Nothing if the whole names no symbol."""
    if SymbolTable.lookup(table, reference) is not None:
        for name in reference.path:
            symbol = SymbolTable(table)[name]
            yield symbol, table
            table = symbol


def _outermost_tables(root: Operation) -> list[Operation]:
    """`root` if it is a symbol table, or else the first ones inside it."""
    tables = []

    def visit(op: Operation) -> WalkResult | None:
        if len(op.regions) != 1:
            return None
        if not op.is_registered:
            problem = "operation contains potentially unknown symbol table, meaning that we can't reliable compute"
            raise root.error(f"{problem} symbol uses", prefix=False)
        if not op.has_trait(IsSymbolTable):
            return None
        tables.append(op.opview)
        return WalkResult.SKIP

    root.walk(visit, WalkOrder.PRE_ORDER)
    return tables
