"""The verifiers of loaded ops, types and attributes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from dialect_irdl.constraints import Bindings, Variable
from dialect_irdl.dialect import Variadicity
from dialecta.dialects import ext
from dialecta.ir import Attribute, DenseI32ArrayAttr, DiagnosticError, Location, Operation, Region, StringAttr, Type


def check_params(variables: Sequence[Variable], params: Sequence[Attribute]) -> None:
    if len(params) != len(variables):
        raise ValueError(f"expected {len(variables)} type arguments, but had {len(params)}")
    bindings = Bindings()
    for variable, param in zip(variables, params, strict=True):
        if problem := bindings.problem(variable, param):
            raise ValueError(problem)


class Segments(NamedTuple):
    """The operands or the results of an op's definition."""

    noun: str
    variables: Sequence[Variable]
    variadicities: Sequence[Variadicity]

    def variable_of_each(self, op: Operation, count: int) -> list[Variable]:
        loose = [case for case in self.variadicities if case is not Variadicity.single]
        try:
            sizes = self._stored_sizes(op, count) if len(loose) > 1 else self._implied_sizes(loose, count)
        except ValueError as error:
            raise op.error(str(error), prefix=False) from None
        return [variable for variable, size in zip(self.variables, sizes, strict=True) for _ in range(size)]

    def _implied_sizes(self, loose: Sequence[Variadicity], count: int) -> list[int]:
        declared = len(self.variadicities)
        spare = count - declared + len(loose)
        if spare < 0 or (spare and not loose):
            bound = f"at least {declared - 1}" if loose else f"exactly {declared}"
        elif spare > 1 and loose[0] is Variadicity.optional:
            bound = f"at most {declared}"
        else:
            return [1 if case is Variadicity.single else spare for case in self.variadicities]
        raise ValueError(f"op expects {bound} {self.noun}s, but got {count}")

    def _stored_sizes(self, op: Operation, count: int) -> Sequence[int]:
        name = f"{self.noun}SegmentSizes"
        stored, subject = op.attributes.get(name), f"'{name}' attribute"
        if stored is None:
            raise ValueError(f"{subject} is expected but not provided")
        if not isinstance(stored, DenseI32ArrayAttr):
            raise ValueError(f"{subject} is expected to be a dense i32 array")
        sizes, must_have = stored.values, f"{subject} for specifying {self.noun} segments must have"
        if len(sizes) != len(self.variadicities):
            raise ValueError(f"{must_have} {len(self.variadicities)} elements, but got {len(sizes)}")
        for index, (size, case) in enumerate(zip(sizes, self.variadicities, strict=True)):
            if size < 0:
                raise ValueError(f"{must_have} non-negative values")
            if case is Variadicity.single and size != 1:
                raise ValueError(f"element {index} in {subject} must be equal to 1")
            if case is Variadicity.optional and size > 1:
                raise ValueError(f"element {index} in {subject} must be equal to 0 or 1")
        if sum(sizes) != count:
            raise ValueError(f"sum of elements in {subject} must be equal to the number of {self.noun}s")
        return sizes


class RegionShape(NamedTuple):
    """None stands for anything."""

    arguments: Sequence[Variable] | None
    block_count: int | None

    def problems(self, op: Operation, index: int, bindings: Bindings) -> Iterator[tuple[Location, str]]:
        blocks, expected = op.regions[index].blocks, f"expected region {index} to have"
        if self.block_count not in (None, len(blocks)):
            yield op.location, f"{expected} {self.block_count} block(s) but got {len(blocks)}"
        if self.arguments is None:
            return
        given = list(blocks[0].arguments) if blocks else []
        if len(given) != len(self.arguments):
            where = given[0].location if given else op.location
            yield where, f"{expected} {len(self.arguments)} arguments but got {len(given)}"
        for variable, argument in zip(self.arguments, given, strict=False):
            if problem := bindings.problem(variable, argument.type):
                yield argument.location, problem


class OpShape(NamedTuple):
    operands: Segments
    results: Segments
    attributes: Mapping[str, Variable]
    regions: Sequence[RegionShape]


class DynamicOp(ext.Operation):
    """An op that an `irdl.operation` defines. It has only the generic form."""

    shape: ClassVar[OpShape]
    takes_properties = False

    results_: ext.Results[Type]
    operands_: ext.Operands[Type]
    regions_: Sequence[Region]

    def verify_signature(self) -> None:
        if not (self.regions or self.shape.regions):
            self._verify_values(Bindings())

    def verify_invariants(self) -> None:
        """Regions share their variables with the values, and a fault in each is reported."""
        if not (self.regions or self.shape.regions):
            return
        bindings, errors = Bindings(), list[DiagnosticError]()
        for verify in (self._verify_values, self._verify_regions):
            try:
                verify(bindings)
            except DiagnosticError as error:
                errors.append(error)
        if len(errors) == 2:
            self.context.emit(errors[0].diagnostic, self)
        if errors:
            raise errors[-1]

    def _verify_values(self, bindings: Bindings) -> None:
        shape = self.shape
        variables = shape.operands.variable_of_each(self, len(self.operands))
        variables += shape.results.variable_of_each(self, len(self.results))

        def check(variable: Variable, item: Type | Attribute) -> None:
            if problem := bindings.problem(variable, item):
                raise self.error(problem, prefix=False)

        for name, variable in shape.attributes.items():
            if name not in self.attributes:
                raise self.error(f"attribute {StringAttr.get(name, self.context)} is expected but not provided")
            check(variable, self.attributes[name])
        for variable, value in zip(variables, (*self.operands, *self.results), strict=True):
            check(variable, value.type)

    def _verify_regions(self, bindings: Bindings) -> None:
        regions = self.shape.regions
        if len(regions) != len(self.regions):
            raise self.error(f"unexpected number of regions: expected {len(regions)} but got {len(self.regions)}")
        for index, region in enumerate(regions):
            for location, problem in region.problems(self, index, bindings):
                error = DiagnosticError(location, problem)
                raise error if location == self.location else error.note("see the operation", self.location)
