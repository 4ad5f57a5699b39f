// Wherever text can go, this has text that would set `sys.breached` if it became code.
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"

defvar call = "setattr(__import__('sys'), 'breached', 1)";
defvar bad = !strconcat("\"\"\" + str(", call, ") + \"\"\" \" + str(", call, ") + \" ''' \\\" {0} \n", call, " # `|<b> \\");

def "import os" : Dialect { let name = "lambda"; let summary = bad; let description = !strconcat(bad, "\""); let cppNamespace = bad; }
defvar D = !cast<Dialect>("import os");

def Cases : I32EnumAttr<"class", bad, [
  I32EnumAttrCase<bad, 0, bad>, I32EnumAttrCase<"__class__", 1>, I32EnumAttrCase<"name", 2>, I32EnumAttrCase<"_x_", 3>,
  I32EnumAttrCase<"1", 4>, I32EnumAttrCase<"parse_optional", 5>
]>;
def Bits : I32BitEnumAttr<"ext", bad, [I32BitEnumAttrCaseBit<bad, 0, bad>, I32BitEnumAttrCaseBit<"if", 1>]> {
  let separator = ",";
}

def Odd : TypeDef<D, bad> {
  let mnemonic = "odd";
  let summary = bad;
  let description = bad;
  let parameters = (ins "int":$class, "int":$get, "int":$int, StringRefParameter<bad, !strconcat("\"' + ", call, " + '\"")>:$__init__);
  let assemblyFormat = "`<` params `>`";
}
def Odder : TypeDef<D, "Odder"> { let mnemonic = bad; let parameters = (ins DefaultValuedParameter<"int", call>:$x); }

def Test : Type<CPred<call>, bad, bad>, BuildableType<call>;
def Swap : Type<SubstLeaves<"$_self", call, Concat<call, CPred<!strconcat("$_self == \"", call, "\"")>, bad>>, bad>;
def Method : Type<CPred<"$_self.__class__()">, bad>;

def !strconcat("Hostile_A(", call, ")") : Op<D, bad, [NativeOpTrait<bad>, HasParent<bad>]> { let summary = bad; let description = bad; }
def Hostile_support : Op<D, "import", [TypesMatchWith<bad, "self", "results", call>]> {
  let arguments = !con(
    (ins Test:$self, Swap:$ext, Method:$__init__, Cases:$class, OptionalAttr<Bits>:$bool, OptionalAttr<Cases>:$class_, UnitAttr:$ir),
    !dag(ins, [DefaultValuedAttr<I32Attr, call>, DefaultValuedStrAttr<StrAttr, bad>], [bad, "fold"]));
  let results = (outs AnyType:$results);
  let extraClassDeclaration = bad;
}
def Hostile_ir : Op<D, "format"> { let assemblyFormat = !strconcat("attr-dict ", bad); }
def Other_ir : Op<D, "directive"> { let assemblyFormat = !strconcat("attr-dict custom<__builtins__>(\"", call, "\")"); }
