// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @apply_operands(%n: index) {
  // expected-error @below {{dimension or symbol index mismatch}}
  %0 = affine.apply affine_map<(d0) -> (d0)>()[%n]
  return
}

// -----

func.func @apply_results() {
  // expected-error @below {{mapping must produce one value}}
  %0 = "affine.apply"() <{map = affine_map<() -> (1, 2)>}> : () -> index
  return
}

// -----

func.func @apply_symbol() {
  affine.for %i = 0 to 4 {
    // expected-error @below {{dimensional operand cannot be used as a symbol}}
    %0 = affine.apply affine_map<()[s0] -> (s0)>()[%i]
  }
  return
}

// -----

func.func @min_operands(%n: index) {
  // expected-error @below {{operand count and affine map dimension and symbol count must match}}
  %0 = affine.min affine_map<(d0) -> (d0)>(%n, %n)
  return
}

// -----

func.func @max_of_nothing() {
  // expected-error @below {{affine map expect at least one result}}
  %0 = affine.max affine_map<() -> ()>()
  return
}

// -----

func.func @varying_bound() {
  affine.for %i = 0 to 4 {
    // expected-error @below {{operand cannot be used as a symbol}}
    affine.for %j = 0 to %i {
    }
  }
  return
}

// -----

func.func @missing_prefix() {
  // expected-error @below {{requires 'min' prefix}}
  affine.for %j = 0 to affine_map<() -> (1, 2)>() {
  }
  return
}

// -----

func.func @negative_step() {
  // expected-error @below {{positive signed integer}}
  affine.for %j = 0 to 4 step -1 {
  }
  return
}

// -----

func.func @carried_count(%x: f32) {
  // expected-error @below {{mismatch between the number of loop-carried values and results}}
  %0:2 = affine.for %j = 0 to 4 iter_args(%a = %x) -> (f32, f32) {
  }
  return
}

// -----

func.func @yield_count(%x: f32) {
  affine.for %i = 0 to 4 {
    // expected-error @below {{parent of yield must have same number of results}}
    affine.yield %x : f32
  }
  return
}

// -----

func.func @yield_parent() {
  scf.execute_region {
    // expected-error @below {{only terminates affine.if/for/parallel regions}}
    affine.yield
  }
  return
}

// -----

func.func @foreign_counter(%m: memref<8xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    // expected-error @below {{operand cannot be used as a dimension id}}
    %0 = affine.load %m[%i] : memref<8xf32>
  }
  return
}

// -----

func.func @rank(%m: memref<8xf32>, %x: f32) {
  // expected-error @below {{affine map num results must equal memref rank}}
  affine.store %x, %m[0, 0] : memref<8xf32>
  return
}

// -----

func.func @vector_element(%m: memref<8xf32>) {
  // expected-error @below {{requires memref and vector types of the same elemental type}}
  %0 = affine.vector_load %m[0] : memref<8xf32>, vector<2xi32>
  return
}

// -----

func.func @locality(%m: memref<8xf32>) {
  // expected-error @below {{whose minimum value is 0 whose maximum value is 3}}
  affine.prefetch %m[0], read, locality<4>, data : memref<8xf32>
  return
}

// -----

func.func @cache(%m: memref<8xf32>) {
  // expected-error @below {{cache type has to be 'data' or 'instr'}}
  affine.prefetch %m[0], read, locality<0>, code : memref<8xf32>
  return
}

// -----

func.func @dma_tag(%m: memref<8xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    // expected-error @below {{index must be a valid dimension or symbol identifier}}
    affine.dma_wait %m[%i], %n : memref<8xf32>
  }
  return
}

// -----

func.func @dma_stride(%m: memref<8xf32>, %n: index) {
  // expected-error @below {{expected two stride related operands}}
  affine.dma_start %m[0], %m[0], %m[0], %n, %n : memref<8xf32>, memref<8xf32>, memref<8xf32>
  return
}

// -----

func.func @condition_operands() {
  // expected-error @below {{symbol operand count and integer set symbol count must match}}
  affine.if affine_set<()[s0] : (s0 >= 0)>() {
  }
  return
}

// -----

func.func @parallel_steps() {
  // expected-error @below {{must all match}}
  affine.parallel (%i) = (0) to (4) step (1, 1) {
  }
  return
}

// -----

func.func @reduction_type(%x: f32) {
  // expected-error @below {{result type cannot match reduction attribute}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @reduction_name() {
  // expected-error @below {{invalid reduction value}}
  affine.parallel (%i) = (0) to (4) reduce ("sum") {
  }
  return
}

// -----

func.func @digit_count(%n: index) {
  // expected-error @below {{should return an index for each basis element}}
  %0 = affine.delinearize_index %n into (2, 3) : index
  return
}

// -----

func.func @empty_digit(%n: index) {
  // expected-error @below {{no basis element may be statically non-positive}}
  %0:2 = affine.delinearize_index %n into (0) : index, index
  return
}

// -----

func.func @index_count(%n: index) {
  // expected-error @below {{should be passed a basis element for each index}}
  %0 = affine.linearize_index [%n] by (2, 3) : index
  return
}

// -----

func.func @signless_comparison(%x: i32) {
  // expected-error @below {{result type cannot match reduction attribute}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("maxs") -> i32 {
    affine.yield %x : i32
  }
  return
}
