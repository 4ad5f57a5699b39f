// A dialect with one of each thing that the import translates, and of each that it leaves to custom.py.
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Gadget_Dialect : Dialect {
  let name = "gadget";
  let cppNamespace = "::gadget";
  let summary = "Gadgets.";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

def Gadget_Speed : I32EnumAttr<"Speed", "speed", [
  I32EnumAttrCase<"Slow", 0, "slow">, I32EnumAttrCase<"Fast", 1, "very-fast">, I32EnumAttrCase<"None", 2, "none">
]> { let cppNamespace = "::gadget"; }

def Gadget_Parts : I32BitEnumAttr<"Parts", "parts", [
  I32BitEnumAttrCaseNone<"None", "none">, I32BitEnumAttrCaseBit<"Cog", 0, "cog">, I32BitEnumAttrCaseBit<"Belt", 1, "belt">
]> { let cppNamespace = "::gadget"; let genSpecializedAttr = 0; }

def Gadget_PartsAttr : EnumAttr<Gadget_Dialect, Gadget_Parts, "parts"> { let assemblyFormat = "`<` $value `>`"; }

def Gadget_Box : TypeDef<Gadget_Dialect, "Box"> {
  let mnemonic = "box";
  let summary = "a box";
  let parameters = (ins "::mlir::Type":$content, DefaultValuedParameter<"unsigned", "1">:$count);
  let assemblyFormat = "`<` $content (`,` $count^)? `>`";
}

def Gadget_Grid : TypeDef<Gadget_Dialect, "Grid"> {
  let mnemonic = "grid";
  let parameters = (ins "::mlir::Type":$cell);
  let hasCustomAssemblyFormat = 1;
}

def Gadget_Serial : AttrDef<Gadget_Dialect, "Serial", [TypedAttrInterface]> {
  let mnemonic = "serial";
  let parameters = (ins "int":$number);
  let hasCustomAssemblyFormat = 1;
}

def Gadget_Legacy : DialectType<Gadget_Dialect, CPred<"::llvm::isa<::gadget::LegacyType>($_self)">, "legacy type">;
def Gadget_Small : Type<CPred<"::gadget::isSmall($_self)">, "small type">;
def Gadget_Large : Type<Neg<Gadget_Small.predicate>, "large type">;

class Gadget_Op<string name, list<Trait> traits = []> : Op<Gadget_Dialect, name, traits>;

def Gadget_AddOp : Gadget_Op<"add", [Pure, Commutative, SameOperandsAndResultType]> {
  let summary = "Adds.";
  let arguments = (ins AnySignlessInteger:$lhs, AnySignlessInteger:$rhs, DefaultValuedAttr<Gadget_Speed, "Speed::Slow">:$speed);
  let results = (outs AnySignlessInteger:$sum);
  let assemblyFormat = "$lhs `,` $rhs (`at` $speed^)? attr-dict `:` type($sum)";
  let hasVerifier = 1;
}

def Gadget_OpenOp : Gadget_Op<"open", [
  TypesMatchWith<"the result is what the box holds", "box", "item", "::llvm::cast<BoxType>($_self).getContent()">
]> {
  let arguments = (ins Arg<Gadget_Box, "", [MemRead]>:$box, OptionalAttr<Gadget_PartsAttr>:$parts);
  let results = (outs AnyType:$item);
  let assemblyFormat = "$box (`with` $parts^)? attr-dict `:` type($box)";
}

def Gadget_FillOp : Gadget_Op<"fill", [AttrSizedOperandSegments, AllElementTypesMatch<["grid", "values"]>]> {
  let arguments = (ins
    Arg<MemRefRankOf<[F32, F64], [2]>, "", [MemWrite]>:$grid, Optional<Index>:$at, Variadic<AnyFloat>:$values,
    ConfinedAttr<I32Attr, [IntMinValue<1>]>:$times, UnitAttr:$twice);
  let assemblyFormat = "$grid (`at` $at^)? `[` $values `]` $times (`twice` $twice^)? attr-dict `:` type($grid) `,` type($values)";
}

def Gadget_ListOp : Gadget_Op<"list", [AttrSizedOperandSegments]> {
  let arguments = (ins Variadic<I8>:$items);
  let assemblyFormat = "$items attr-dict";
}

def Gadget_GroupOp : Gadget_Op<"group", [RecursiveMemoryEffects, SingleBlockImplicitTerminator<"EndOp">]> {
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$body attr-dict";
}

def Gadget_EndOp : Gadget_Op<"end", [Pure, Terminator, HasParent<"GroupOp">]> { let assemblyFormat = "attr-dict"; }

def Gadget_TagOp : Gadget_Op<"tag"> {
  let arguments = (ins Gadget_Small:$input, StrAttr:$label);
  let assemblyFormat = "$input custom<Bare>($label) attr-dict `:` type($input)";
}

def Gadget_GrowOp : Gadget_Op<"grow", [TypesMatchWith<"it grows", "input", "output", "grown($_self)">]> {
  let arguments = (ins AnyType:$input);
  let results = (outs Gadget_Large:$output);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def Gadget_GuessOp : Gadget_Op<"guess", [DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let results = (outs AnyType:$guess);
  let assemblyFormat = "attr-dict";
}

def Gadget_PingOp : Gadget_Op<"ping"> { let hasCustomAssemblyFormat = 1; }

def Gadget_BrokenOp : Gadget_Op<"broken"> {
  let arguments = (ins AnyType:$input);
  let assemblyFormat = "$input attr-dict";
}
