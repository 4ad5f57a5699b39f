"""`--linalg-specialize-generic-ops` and `--linalg-morph-ops`"""

from dialect_linalg.passes.generalize import GENERALIZATION
from dialect_linalg.transforms.specialization import TO_CATEGORY, TO_NAMED, UNFOLD_MAPS
from dialecta.ir import Context, DiagnosticError, Location
from dialecta.passmanager import GreedyPass, option
from dialecta.rewrite import PatternGroup


class SpecializeGenericOps(GreedyPass, name="linalg-specialize-generic-ops"):
    """Turn generics into named ops, with a transpose and a broadcast for each input that needs them"""

    title = "LinalgSpecializeGenericOpsPass"
    dependent_dialects = ("linalg",)
    groups = (TO_NAMED, UNFOLD_MAPS)


class MorphOps(GreedyPass, name="linalg-morph-ops"):
    """Convert structured ops between their named, category and generic forms"""

    title = "LinalgMorphOpsPass"
    dependent_dialects = ("linalg",)

    named_to_category: bool = option(default=False, help="Turn ops such as linalg.add into linalg.elementwise")
    category_to_generic: bool = option(default=False, help="Turn linalg.elementwise, and named ops, into generics")
    named_to_generic: bool = option(default=False, help="Turn named ops, and linalg.elementwise, into generics")
    generic_to_named: bool = option(default=False, help="Turn generics into named ops where there is one")

    def pattern_groups(self, context: Context) -> list[PatternGroup]:
        generalizes = self.named_to_generic or self.category_to_generic
        if generalizes and self.generic_to_named:
            raise DiagnosticError(Location.unknown(context), "generic-to-named would undo a conversion to generic")
        chosen = [
            (TO_CATEGORY, self.named_to_category),
            (GENERALIZATION, generalizes),
            (TO_NAMED, self.generic_to_named),
        ]
        return [group for group, is_chosen in chosen if is_chosen]
