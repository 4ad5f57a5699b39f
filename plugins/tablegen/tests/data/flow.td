// A dialect whose C++ is of the kinds that the import recognises.
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/PatternBase.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Flow_Dialect : Dialect { let name = "flow"; let useDefaultTypePrinterParser = 1; }
class Flow_Op<string name, list<Trait> traits = []> : Op<Flow_Dialect, name, traits>;

def Flow_Pipe : TypeDef<Flow_Dialect, "Pipe"> {
  let mnemonic = "pipe";
  let parameters = (ins "uint8_t":$width, ArrayRefParameter<"int16_t">:$taps);
  let assemblyFormat = "`<` $width `,` $taps `>`";
}
def Flow_Pointer : TypeDef<Flow_Dialect, "Pointer"> {
  let mnemonic = "ptr";
  let parameters = (ins "::mlir::Type":$pointee);
  let hasCustomAssemblyFormat = 1;
}

def Flow_FuncOp : Flow_Op<"func", [FunctionOpInterface, IsolatedFromAbove]> {
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
    OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
}
def Flow_CallOp : Flow_Op<"call", [CallOpInterface, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>);
  let assemblyFormat = "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, results)";
}
def Flow_JumpOp : Flow_Op<"jump", [Pure, Terminator, DeclareOpInterfaceMethods<BranchOpInterface>]> {
  let arguments = (ins Variadic<AnyType>:$passed);
  let successors = (successor AnySuccessor:$to);
  let assemblyFormat = "$to (`(` $passed^ `:` type($passed) `)`)? attr-dict";
}
def Flow_ScopeOp : Flow_Op<"scope", [DeclareOpInterfaceMethods<RegionBranchOpInterface>]> {
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$body attr-dict `:` type($outputs)";
}
def Flow_YieldOp : Flow_Op<"yield", [Pure, Terminator, ReturnLike]> {
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}
def Flow_ConstantOp : Flow_Op<"constant", [Pure, ConstantLike]> {
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs AnyType:$result);
  let hasCustomAssemblyFormat = 1;
}
def Flow_WireOp : Flow_Op<"wire"> {
  let arguments = (ins StrAttr:$label, DenseI64ArrayAttr:$sizes);
  let results = (outs Type<CPred<"$_self.isSignlessInteger(3)">>:$result);
  let assemblyFormat = "`` custom<ImplicitSSAName>($label) custom<DimensionList>($sizes) attr-dict";
}
def Flow_LessOp : Flow_Op<"less", [
  AllTypesMatch<["a", "b"]>, TypesMatchWith<"it gives booleans", "a", "result", "::getI1SameShape($_self)">
]> {
  let arguments = (ins AnyType:$a, AnyType:$b);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$a `,` $b attr-dict `:` type($a)";
}
def Flow_LoadOp : Flow_Op<"load", [
  TypesMatchWith<"it gives the pointee", "from", "result", "cast<PointerType>($_self).getPointeeType()">
]> {
  let arguments = (ins AnyType:$from);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$from attr-dict `:` type($from)";
}

class Flow_PlainOp<string name> : Flow_Op<name> {
  let arguments = (ins AnyType:$input);
  let results = (outs AnyType:$result);
  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = [{ ParseResult $cppClass::parse(OpAsmParser &p, OperationState &s) { return parsePlain(p, s); } }];
}
def Flow_AloneOp : Flow_Op<"alone"> { let hasCustomAssemblyFormat = 1; }
def Flow_SinOp : Flow_PlainOp<"sin">;
def Flow_CosOp : Flow_PlainOp<"cos">;

class Flow_MathOp<string name, dag inputs> : Flow_Op<name, [Pure, SameOperandsAndResultType]> {
  let arguments = inputs;
  let results = (outs AnySignlessInteger:$result);
  let assemblyFormat = "operands attr-dict `:` type($result)";
}
def Flow_NegOp : Flow_MathOp<"neg", (ins AnySignlessInteger:$x)>;
def Flow_AddOp : Flow_MathOp<"add", (ins AnySignlessInteger:$x, AnySignlessInteger:$y)>;
def Flow_SubOp : Flow_MathOp<"sub", (ins AnySignlessInteger:$x, AnySignlessInteger:$y)>;
def Flow_ScaleOp : Flow_MathOp<"scale", (ins AnySignlessInteger:$x, I32Attr:$by)>;

def HasOneUse : Constraint<CPred<"$0.hasOneUse()">>;
def NegNeg : Pat<(Flow_NegOp (Flow_NegOp $x)), (replaceWithValue $x)>;
def AddNeg : Pat<(Flow_AddOp (either $x, (Flow_NegOp:$n $y))), (Flow_SubOp $x, $y), [(HasOneUse $n)]>;
def AddSame : Pat<(Flow_AddOp I8:$x, (Flow_ScaleOp $x, ConstantAttr<I32Attr, "2">)), (Flow_ScaleOp $x, ConstantAttr<I32Attr, "3">)>;
def Expand : Pat<(Flow_SubOp $x, $y), (Flow_AddOp $x, (Flow_NegOp $y))>;
def Native : Pat<(Flow_ScaleOp $x, $by), (NativeCodeCall<"shifted($0, $1)"> $x, $by)>;
def Guarded : Pat<(Flow_NegOp $x), (replaceWithValue $x), [(Constraint<CPred<"isZero($0)">> $x)]>;
