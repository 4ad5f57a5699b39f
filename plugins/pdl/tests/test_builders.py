from dialecta.dialects import pdl
from dialecta.ir import Context, InsertionPoint, Location, Module


def test_builders_take_upstream_s_keywords():
    with Context(), Location.unknown():
        module = Module.create()
        with InsertionPoint(module.body), InsertionPoint(pdl.PatternOp(1).body):
            type = pdl.type_()
            value = pdl.operand(value_type=type)
            inner = pdl.OperationOp(args=[value], types=[type])
            every = pdl.results_(pdl.RangeType.get(pdl.ValueType.get()), parent=inner)
            root = pdl.OperationOp(args=[pdl.result(parent=inner, index=0), every], types=[type])
            with InsertionPoint(pdl.RewriteOp(root).add_body()):
                pdl.replace(op_value=root, repl_values=[value])
        assert module.operation.verify()
