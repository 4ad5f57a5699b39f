include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Lamp_Dialect : Dialect {
  let name = "lamp";
  let cppNamespace = "::lamp";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

def Lamp_Bulb : TypeDef<Lamp_Dialect, "Bulb"> {
  let mnemonic = "bulb";
  let parameters = (ins "unsigned":$watts);
  let assemblyFormat = "`<` $watts `>`";
}

def Lamp_Shade : TypeDef<Lamp_Dialect, "Shade"> {
  let mnemonic = "shade";
  let parameters = (ins "::mlir::Type":$cloth);
  let hasCustomAssemblyFormat = 1;
}

def Lamp_Tint : I32EnumAttr<"Tint", "a tint", [I32EnumAttrCase<"warm", 0>, I32EnumAttrCase<"cold", 1>]> {
  let genSpecializedAttr = 0;
}
def Lamp_TintAttr : EnumAttr<Lamp_Dialect, Lamp_Tint, "tint"> { let assemblyFormat = "`<` $value `>`"; }

def Lamp_Small : Type<CPred<"isSmall($_self)">, "a small integer">;

class Lamp_Op<string name, list<Trait> traits = []> : Op<Lamp_Dialect, name, traits>;

def Lamp_LightOp : Lamp_Op<"light", [Pure]> {
  let summary = "Makes a bulb";
  let arguments = (ins Lamp_TintAttr:$tint, DefaultValuedAttr<I32Attr, "1">:$count, UnitAttr:$spare);
  let results = (outs Lamp_Bulb:$bulb);
  let assemblyFormat = "$tint (`spare` $spare^)? attr-dict `:` qualified(type($bulb))";
}

def Lamp_MixOp : Lamp_Op<"mix", [Pure, Commutative, SameOperandsAndResultType]> {
  let arguments = (ins Lamp_Bulb:$lhs, Lamp_Bulb:$rhs);
  let results = (outs Lamp_Bulb:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` qualified(type($result))";
  let hasFolder = 1;
}

def Lamp_ShowOp : Lamp_Op<"show", [AttrSizedOperandSegments, NoTerminator, SingleBlock]> {
  let arguments = (ins Arg<Variadic<AnyType>, "", [MemWrite]>:$things, Optional<Lamp_Small>:$level);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "`(` $things `:` type($things) `)` (`at` $level^ `:` type($level))? $body attr-dict";
  let hasVerifier = 1;
}
