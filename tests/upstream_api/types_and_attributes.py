from prelude import fails, ir, load, new_context

fails(lambda: ir.IntegerType.get_signless(32), with_message=True)
print(ir.Context.current, ir.Location.current)
with new_context() as context, ir.Location.unknown():
    i32, f32, index = ir.IntegerType.get_signless(32), ir.F32Type.get(), ir.IndexType.get()
    for text in ("i1", "si8", "ui64", "bf16", "f8E4M3FN", "tf32", "none", "index", "complex<f32>", "tuple<i32, f32>"):
        print(repr(ir.Type.parse(text)))
    print(repr(ir.Type.parse("!other.thing<1>")), ir.OpaqueType.get("other", "thing").data)
    print(i32.width, i32.is_signless, i32.is_signed, i32.signedness.name, f32.width, i32.context is context)
    print(i32 == ir.Type.parse("i32"), i32 != f32, i32 == None, len({i32, ir.Type.parse("i32")}))  # noqa: E711
    print(i32.typeid == ir.IntegerType.static_typeid, f32.typeid == i32.typeid, ir.IntegerType.type_name)
    fails(lambda: ir.IntegerType(f32), with_message=True)
    fails(lambda: ir.Type.parse("tensor<"))
    fails(lambda: ir.ComplexType.get(index))

    dynamic = ir.ShapedType.get_dynamic_size()
    tensor = ir.RankedTensorType.get([2, dynamic], f32, ir.StringAttr.get("packed"))
    print(
        repr(tensor),
        tensor.shape,
        tensor.rank,
        tensor.has_static_shape,
        tensor.is_dynamic_dim(1),
        repr(tensor.encoding),
    )
    print(repr(tensor.element_type), ir.ShapedType(tensor).get_dim_size(0), isinstance(tensor, ir.ShapedType))
    fails(lambda: ir.UnrankedTensorType.get(f32).rank, with_message=True)
    vector = ir.VectorType.get([2, 4], f32, scalable_dims=[1])
    print(repr(vector), vector.scalable, vector.scalable_dims)
    fails(lambda: ir.VectorType.get([2], ir.NoneType.get()))
    memref = ir.MemRefType.get([2, 3], f32, ir.StridedLayoutAttr.get(4, [6, 2]), ir.Attribute.parse("1"))
    print(
        repr(memref), repr(memref.layout), repr(memref.memory_space), memref.affine_map, memref.get_strides_and_offset()
    )
    print(repr(ir.MemRefType.get([2], f32).layout), repr(ir.UnrankedMemRefType.get(f32, None)))
    function = ir.FunctionType.get([i32, f32], [index])
    print(repr(function), function.inputs, function.results, ir.TupleType.get_tuple([i32]).get_type(0))
    T = load("extras.types")
    print(T.i32(), T.bool(), T.tensor(2, 3, T.f16()), T.memref(T.i8()), T.vector(4, element_type=T.index()))

    for text in (
        "1 : i8",
        "true",
        "2.5 : f16",
        '"text"',
        "unit",
        "@a",
        "@a::@b",
        "[1, f32]",
        "{a = 1}",
        "i32",
        "#x.y<z>",
    ):
        attribute = ir.Attribute.parse(text)
        print(repr(attribute), attribute.type)
    print(ir.IntegerAttr.get(i32, -1).value, int(ir.Attribute.parse("255 : ui8")), ir.IntegerAttr.get(index, 7))
    print(ir.FloatAttr.get(f32, 0.1).value, float(ir.FloatAttr.get_f64(2)), bool(ir.BoolAttr.get(False)))
    fails(lambda: ir.FloatAttr.get(i32, 1.0))
    print(
        ir.StringAttr.get("é\n").value_bytes, ir.StringAttr.get_typed(i32, "x"), ir.SymbolRefAttr.get(["a", "b"]).value
    )
    array = ir.ArrayAttr.get([ir.UnitAttr.get(), ir.TypeAttr.get(i32)]) + [ir.BoolAttr.get(True)]
    print(len(array), list(array), repr(array[1].value))
    print(bool(ir.ArrayAttr.get([])), bool(ir.DictAttr.get({})), bool(ir.DenseI32ArrayAttr.get([])), bool(array))
    fails(lambda: ir.StringAttr.get(1))
    fails(lambda: array[3], with_message=True)
    entries = ir.DictAttr.get({"b": array, "a": ir.FlatSymbolRefAttr.get("f")})
    print(entries, "a" in entries, entries["a"].value, entries[0].name, repr(entries[0]))
    fails(lambda: entries["c"], with_message=True)
    numbers = ir.DenseI32ArrayAttr.get([1, -2]) + [3]
    print(repr(numbers), list(numbers), ir.DenseBoolArrayAttr.get([True]), list(ir.DenseF32ArrayAttr.get([0.5])))
    print(ir.AttrBuilder.get("I32ArrayAttr")([1, 2], context=context), ir.AttrBuilder.contains("Unheard"))
    fails(lambda: ir.register_attribute_builder("I32Attr")(lambda value, context: None))

    d0, s0 = ir.AffineDimExpr.get(0), ir.AffineSymbolExpr.get(0)
    sum = d0 * 2 + s0 - 1
    print(sum, sum % 4, ir.AffineExpr.get_floor_div(d0, 3), ir.AffineAddExpr(sum).rhs, ir.AffineDimExpr(d0).position)
    map = ir.AffineMap.get(1, 1, [sum, d0])
    print(repr(map), map.n_inputs, [str(result) for result in map.results], map.get_submap([1]), map.is_permutation)
    print(ir.AffineMap.get_permutation([1, 0]), ir.AffineMap.get_minor_identity(3, 2), ir.AffineMapAttr.get(map))
    print(repr(ir.IntegerSet.get(1, 1, [sum], [False])), ir.IntegerSet.get_empty(1, 0).is_canonical_empty)

    file = ir.Location.file("a.py", 1, 2)
    named = ir.Location.name("x", file)
    print(file, named, ir.Location.callsite(named, [file, file]), ir.Location.fused([file, named]), file.attr)
    print(file.filename, file.start_line, file.end_col, named.name_str, ir.Location.file("a.py", 1, 2, 3, 4))


with ir.Context():
    flat = ir.Attribute.parse("@g")
    print(ir.SymbolRefAttr(flat).value, ir.SymbolRefAttr.get(["g"]).value, ir.SymbolRefAttr(flat) == flat, flat.value)
    print(repr(ir.SymbolRefAttr(flat)), ir.ArrayAttr.get([ir.SymbolRefAttr.get(["g"])]))
