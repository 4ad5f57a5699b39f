// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{invalid dialect name}}
irdl.dialect @"a.b"

// -----

// expected-error @+1 {{name of dialect should not contain uppercase letters}}
irdl.dialect @Geo

// -----

irdl.dialect @d {
  // expected-error @+1 {{name of type should not contain leading or double underscores}}
  irdl.type @_a
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{name of attribute should not contain leading or double underscores}}
  irdl.attribute @a__b
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{name of operation must contain only lowercase letters, digits and underscores}}
  irdl.operation @a.b
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{name of type is empty}}
  irdl.type @"!"
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{name of type must contain only lowercase letters, digits and underscores}}
  irdl.type @"#a"
}

// -----

// expected-error @+1 {{expects parent op 'irdl.dialect'}}
irdl.type @t

// -----

irdl.dialect @d {
  // expected-note @+1 {{see existing symbol definition here}}
  irdl.type @a
  // expected-error @+1 {{redefinition of symbol named 'a'}}
  irdl.operation @a
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{expects parent op to be one of 'irdl.type, irdl.attribute, irdl.operation'}}
  %0 = irdl.any
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{failed to verify AtMostOneChildOf trait: the operation contains at least two operations of type irdl.parameters}}
  irdl.type @t {
    irdl.parameters()
    irdl.parameters()
  }
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{region should have no arguments}}
  irdl.type @t {
  ^entry(%x: i32):
  }
}

// -----

irdl.dialect @d {
  irdl.type @t {
    // expected-error @+1 {{expects parent op 'irdl.operation'}}
    irdl.operands()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{expects parent op to be one of 'irdl.attribute, irdl.type'}}
    irdl.parameters()
  }
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{failed to verify AtMostOneChildOf trait: the operation contains at least two operations of type irdl.results}}
  irdl.operation @op {
    %0 = irdl.any
    irdl.results()
    irdl.results()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{name of operand #1 is a duplicate of the name of operand #0}}
    irdl.operands(a: %0, a: %0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{name of result #1 should not contain uppercase letters}}
    irdl.results(a: %0, B: %0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{expected valid keyword}}
    irdl.operands(%0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{expected ':'}}
    irdl.operands(a %0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{expected SSA operand}}
    irdl.operands(a: many %0)
  }
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{contains a value named 'a' for both its operands and results}}
  irdl.operation @op {
    %0 = irdl.any
    irdl.operands(a: %0)
    irdl.results(a: %0)
  }
}

// -----

irdl.dialect @d {
  // expected-error @+1 {{contains a value named 'a' for both its regions and results}}
  irdl.operation @op {
    %0 = irdl.any
    %1 = irdl.region
    irdl.regions(a: %1)
    irdl.results(a: %0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    // expected-note @+1 {{prior use here}}
    %0 = irdl.any
    // expected-error @+1 {{use of value '%0' expects different type than prior uses: '!irdl.region' vs '!irdl.attribute'}}
    irdl.regions(a: %0)
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{the number of operands and their names must be the same, but got 1 and 0 respectively}}
    "irdl.operands"(%0) <{names = [], variadicity = #irdl<variadicity_array[single]>}> : (!irdl.attribute) -> ()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{the number of operands and their variadicities must be the same, but got 1 and 0 respectively}}
    "irdl.operands"(%0) <{names = ["a"], variadicity = #irdl<variadicity_array[]>}> : (!irdl.attribute) -> ()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{the number of operands and their variadicities must be the same, but got 1 and 0 respectively}}
    "irdl.operands"(%0) <{names = [], variadicity = #irdl<variadicity_array[]>}> : (!irdl.attribute) -> ()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{name of operand #0 is empty}}
    "irdl.operands"(%0) <{names = [""], variadicity = #irdl<variadicity_array[single]>}> : (!irdl.attribute) -> ()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{the number of attribute names and their constraints must be the same but got 0 and 1 respectively}}
    "irdl.attributes"(%0) <{attributeValueNames = []}> : (!irdl.attribute) -> ()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{attribute 'attributeValueNames' failed to satisfy constraint: string array attribute}}
    irdl.attributes {1 = %0}
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{expected attribute value}}
    irdl.attributes {}
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{the number of blocks is expected to be >= 1 but got 0}}
    %1 = irdl.region with size 0
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{the base type or attribute should be specified by either a name or a reference}}
    %1 = irdl.base
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{the base type or attribute should be specified by either a name or a reference}}
    %1 = irdl.base @d::@op "!builtin.index"
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{the base type or attribute name should start with '!' or '#'}}
    %1 = irdl.base "builtin.index"
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{symbol '@d::@missing' not found}}
    %1 = irdl.base @d::@missing
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{symbol '@d::@op' does not refer to a type or attribute definition (refers to 'irdl.operation')}}
    %1 = irdl.parametric @d::@op<>
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{symbol '@op' not found}}
    %1 = irdl.parametric @op<>
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{expected 1 or more operands, but found 0}}
    %1 = irdl.any_of()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{expected 1 or more operands, but found 0}}
    %1 = irdl.all_of()
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{result #0 must be IRDL handle to an `mlir::Attribute`, but got 'i32'}}
    %1 = "irdl.any"() : () -> i32
  }
}

// -----

irdl.dialect @d {
  irdl.operation @op {
    %0 = irdl.any
    // expected-error @+1 {{result #0 must be IRDL handle to an `mlir::Attribute`, but got 'i32'}}
    %1 = "irdl.any_of"(%0) : (!irdl.attribute) -> i32
  }
}

// -----

// expected-error @+1 {{region #0 ('body') failed to verify constraint: region with 1 blocks}}
"irdl.dialect"() <{sym_name = "d"}> ({}) : () -> ()
