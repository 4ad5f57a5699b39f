// RUN: dialecta-opt %s --canonicalize | FileCheck %s --check-prefix=NORMAL
// RUN: dialecta-opt %s --canonicalize=region-simplify=aggressive | FileCheck %s --check-prefix=AGGRESSIVE
// RUN: dialecta-opt %s --canonicalize=region-simplify=disabled | FileCheck %s --check-prefix=DISABLED
// RUN: dialecta-opt %s --canonicalize="max-iterations=1 max-num-rewrites=1" | FileCheck %s --check-prefix=LIMITED

func.func private @use(i32)

// NORMAL-LABEL: func @twin_blocks
// NORMAL-COUNT-2: call @use
// AGGRESSIVE-LABEL: func @twin_blocks
// AGGRESSIVE-NEXT: call @use
// AGGRESSIVE-NEXT: return
func.func @twin_blocks(%c: i1, %x: i32) {
  cf.cond_br %c, ^left, ^right
^left:
  call @use(%x) : (i32) -> ()
  return
^right:
  call @use(%x) : (i32) -> ()
  return
}

// NORMAL-LABEL: func @unused_argument
// NORMAL: ^bb1:
// DISABLED-LABEL: func @unused_argument
// DISABLED: ^bb1(%0: i32):
// LIMITED-LABEL: func @unused_argument
func.func @unused_argument(%c: i1, %x: i32) {
  cf.br ^loop(%x : i32)
^loop(%unused: i32):
  call @use(%x) : (i32) -> ()
  cf.cond_br %c, ^loop(%x : i32), ^done
^done:
  return
}

// NORMAL-LABEL: func @two_rewrites
// NORMAL-NOT: call_indirect
// LIMITED-LABEL: func @two_rewrites
// LIMITED: call @use
// LIMITED-NEXT: call_indirect
func.func @two_rewrites(%x: i32) {
  %f = constant @use : (i32) -> ()
  call_indirect %f(%x) : (i32) -> ()
  call_indirect %f(%x) : (i32) -> ()
  return
}
