// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @position(%v: vector<2xf32>) {
  // expected-error @below {{expected position attribute #1 to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)}}
  %0 = vector.extract %v[2] : f32 from vector<2xf32>
  return
}

// -----

func.func @position_rank(%v: vector<2xf32>) {
  // expected-error @below {{expected position attribute of rank no greater than vector rank}}
  %0 = vector.extract %v[0, 0] : f32 from vector<2xf32>
  return
}

// -----

func.func @extract_0d(%v: vector<f32>) {
  // expected-error @below {{expected a scalar instead of a 0-d vector as the result type}}
  %0 = vector.extract %v[] : vector<f32> from vector<f32>
  return
}

// -----

func.func @insert_rank(%v: vector<2x2xf32>, %x: f32) {
  // expected-error @below {{expected position attribute rank to match the dest vector rank}}
  %0 = vector.insert %x, %v [0] : f32 into vector<2x2xf32>
  return
}

// -----

func.func @insert_position(%v: vector<2xf32>, %x: f32) {
  // expected-error @below {{expected position attribute #1 to be a non-negative integer smaller than the corresponding dest vector dimension}}
  %0 = vector.insert %x, %v [-2] : f32 into vector<2xf32>
  return
}

// -----

func.func @element_count(%x: f32) {
  // expected-error @below {{number of operands and types do not match: got 1 operands and 2 types}}
  %0 = vector.from_elements %x : vector<2xf32>
  return
}

// -----

func.func @scalable_elements(%x: f32) {
  // expected-error @below {{'dest' must be fixed-length vector of any type values, but got 'vector<[1]xf32>'}}
  %0 = vector.from_elements %x : vector<[1]xf32>
  return
}

// -----

func.func @scalable_position(%s: vector<[4]xf32>) {
  // expected-error @below {{failed to verify that position is a multiple of the result length.}}
  %0 = vector.scalable.extract %s[1] : vector<2xf32> from vector<[4]xf32>
  return
}

// -----

func.func @slice_offset(%v: vector<4xf32>) {
  // expected-error @below {{expected offsets dimension 0 to be confined to [0, 4)}}
  %0 = vector.extract_strided_slice %v {offsets = [4], sizes = [1], strides = [1]} : vector<4xf32> to vector<1xf32>
  return
}

// -----

func.func @slice_end(%v: vector<4xf32>) {
  // expected-error @below {{expected sum(offsets, sizes) dimension 0 to be confined to [1, 5)}}
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @slice_stride(%v: vector<4xf32>) {
  // expected-error @below {{expected strides to be confined to [1, 2)}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [2]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @slice_type(%v: vector<4xf32>) {
  // expected-error @below {{expected result type to be 'vector<2xf32>'}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} : vector<4xf32> to vector<3xf32>
  return
}

// -----

func.func @slice_of_scalable(%v: vector<[4]xf32>) {
  // expected-error @below {{expected size at idx=0 to match the corresponding base size from the input vector (2 vs 4)}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32>
  return
}

// -----

func.func @insertion_end(%a: vector<2xf32>, %v: vector<4xf32>) {
  // expected-error @below {{expected sum(offsets, source vector shape) dimension 0 to be confined to [1, 5)}}
  %0 = vector.insert_strided_slice %a, %v {offsets = [3], strides = [1]} : vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @insertion_flags(%a: vector<[2]xf32>, %v: vector<4xf32>) {
  // expected-error @below {{mismatching scalable flags (at source vector idx=0)}}
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1]} : vector<[2]xf32> into vector<4xf32>
  return
}

// -----

func.func @broadcast_size(%v: vector<2xf32>) {
  // expected-error @below {{dimension mismatch (2 vs. [2])}}
  %0 = vector.broadcast %v : vector<2xf32> to vector<[2]xf32>
  return
}

// -----

func.func @broadcast_scalable_unit(%v: vector<[1]xf32>) {
  // expected-error @below {{dimension mismatch ([1] vs. [2])}}
  %0 = vector.broadcast %v : vector<[1]xf32> to vector<[2]xf32>
  return
}

// -----

func.func @broadcast_tensor(%t: tensor<2xf32>) {
  // expected-error @below {{source type is not a vector}}
  %0 = vector.broadcast %t : tensor<2xf32> to vector<2xf32>
  return
}

// -----

func.func @shuffle_index(%v: vector<2xf32>) {
  // expected-error @below {{mask index #2 out of range}}
  %0 = vector.shuffle %v, %v [0, 4] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @shuffle_rank(%v: vector<2xf32>, %w: vector<2x2xf32>) {
  // expected-error @below {{rank mismatch}}
  %0 = vector.shuffle %v, %w [0] : vector<2xf32>, vector<2x2xf32>
  return
}

// -----

func.func @shuffle_nothing(%v: vector<2xf32>) {
  // expected-error @below {{invalid mask length}}
  %0 = vector.shuffle %v, %v [] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @interleave(%v: vector<2xf32>) {
  // expected-error @below {{failed to verify that type of 'result' is double the width of the inputs}}
  %0 = vector.interleave %v, %v : vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @deinterleave(%v: vector<3xf32>) {
  // expected-error @below {{failed to verify that the trailing dimension of the source vector has an even number of elements}}
  %0, %1 = vector.deinterleave %v : vector<3xf32> -> vector<1xf32>
  return
}

// -----

func.func @shape_cast(%v: vector<2xf32>) {
  // expected-error @below {{has different number of scalable dims at source (0) and result (1)}}
  %0 = vector.shape_cast %v : vector<2xf32> to vector<[2]xf32>
  return
}

// -----

func.func @bitcast(%v: vector<2xf32>) {
  // expected-error @below {{source/result bitwidth of the minor 1-D vectors must be equal}}
  %0 = vector.bitcast %v : vector<2xf32> to vector<2xi8>
  return
}

// -----

func.func @transpose(%v: vector<2x2xf32>) {
  // expected-error @below {{duplicate position index: 0}}
  %0 = vector.transpose %v, [0, 0] : vector<2x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @reduction_kind(%v: vector<2xf32>) {
  // expected-error @below {{unsupported reduction type ''f32'' for kind 'xor'}}
  %0 = vector.reduction <xor>, %v : vector<2xf32> into f32
  return
}

// -----

func.func @reduction_rank(%v: vector<2x2xf32>) {
  // expected-error @below {{unsupported reduction rank: 2}}
  %0 = vector.reduction <add>, %v : vector<2x2xf32> into f32
  return
}

// -----

func.func @multi_reduction(%v: vector<2x3xf32>, %a: vector<2xf32>) {
  // expected-error @below {{destination type 'vector<2xf32>' is incompatible with source type 'vector<2x3xf32>'}}
  %0 = vector.multi_reduction <add>, %v, %a [0] : vector<2x3xf32> to vector<2xf32>
  return
}

// -----

func.func @scan(%v: vector<2x3xf32>, %a: vector<2xf32>) {
  // expected-error @below {{incompatible input/initial value shapes}}
  %0:2 = vector.scan <add>, %v, %a {inclusive = true, reduction_dim = 0} : vector<2x3xf32>, vector<2xf32>
  return
}

// -----

func.func @outerproduct(%a: vector<[2]xf32>, %b: vector<2xf32>) {
  // expected-error @below {{expected either both or only #2 operand dim to be scalable}}
  %0 = vector.outerproduct %a, %b : vector<[2]xf32>, vector<2xf32>
  return
}

// -----

func.func @contract_sizes(%a: vector<2xf32>, %b: vector<3xf32>, %x: f32) {
  // expected-error @below {{invalid contracting dimension map}}
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %b, %x : vector<2xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @contract_without_reduction(%a: vector<2xf32>) {
  // expected-error @below {{expected at least one contracting dimension pair}}
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> (k)>], iterator_types = ["parallel"]} %a, %a, %a : vector<2xf32>, vector<2xf32> into vector<2xf32>
  return
}

// -----

func.func @contract_unused_loop(%a: vector<2xf32>, %x: f32) {
  // expected-error @below {{invalid indexing maps are non-invertible: ((d0, d1) -> (d0, d0))}}
  %0 = vector.contract {indexing_maps = [affine_map<(k, l) -> (k)>, affine_map<(k, l) -> (k)>, affine_map<(k, l) -> ()>], iterator_types = ["reduction", "reduction"]} %a, %a, %x : vector<2xf32>, vector<2xf32> into f32
  return
}

// -----

func.func @contract_iterator(%a: vector<2xf32>, %x: f32) {
  // expected-error @below {{unexpected iterator_type (window)}}
  %0 = vector.contract {indexing_maps = [], iterator_types = ["window"]} %a, %a, %x : vector<2xf32>, vector<2xf32> into f32
  return
}

// -----

func.func @load_stride(%m: memref<8xf32, strided<[2]>>, %i: index) {
  // expected-error @below {{most minor memref dim must have unit stride}}
  %0 = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @load_rank(%m: memref<8xf32>, %i: index) {
  // expected-error @below {{destination memref has lower rank than the result vector}}
  %0 = vector.load %m[%i] : memref<8xf32>, vector<2x4xf32>
  return
}

// -----

func.func @load_alignment(%m: memref<8xf32>, %i: index) {
  // expected-error @below {{'vector.load' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %0 = vector.load %m[%i] {alignment = 3} : memref<8xf32>, vector<4xf32>
  return
}

// -----

func.func @store_element(%m: memref<8xf32>, %v: vector<4xi32>, %i: index) {
  // expected-error @below {{base and valueToStore element type should match}}
  vector.store %v, %m[%i] : memref<8xf32>, vector<4xi32>
  return
}

// -----

func.func @masked_store(%m: memref<8xf32>, %v: vector<4xf32>, %k: vector<2xi1>, %i: index) {
  // expected-error @below {{expected valueToStore shape to match mask shape}}
  vector.maskedstore %m[%i], %k, %v : memref<8xf32>, vector<2xi1>, vector<4xf32>
  return
}

// -----

func.func @gather_indices(%m: memref<8xf32>, %v: vector<4xf32>, %k: vector<4xi1>, %at: vector<4xi8>) {
  // expected-error @below {{requires 1 indices}}
  %0 = vector.gather %m[] [%at], %k, %v : memref<8xf32>, vector<4xi8>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @type_cast(%m: memref<8xf32>) {
  // expected-error @below {{expects concatenated result and operand shapes to be equal: 'memref<vector<4xf32>>'}}
  %0 = vector.type_cast %m : memref<8xf32> to memref<vector<4xf32>>
  return
}

// -----

func.func @read_needs_map(%m: memref<8xf32>, %i: index, %x: f32) {
  // expected-error @below {{expected a custom permutation_map when rank(source) != rank(destination)}}
  %0 = vector.transfer_read %m[%i], %x : memref<8xf32>, vector<2x2xf32>
  return
}

// -----

func.func @read_map(%m: memref<8xf32>, %i: index, %x: f32) {
  // expected-error @below {{requires a projected permutation_map (at most one dim or the zero constant can appear in each result)}}
  %0 = vector.transfer_read %m[%i], %x {permutation_map = affine_map<(i) -> (i + 1)>} : memref<8xf32>, vector<2xf32>
  return
}

// -----

func.func @read_in_bounds(%m: memref<8xf32>, %i: index, %x: f32) {
  // expected-error @below {{expects the in_bounds attr of same rank as permutation_map results: affine_map<(d0) -> (d0)> vs inBounds of size: 2}}
  %0 = vector.transfer_read %m[%i], %x {in_bounds = [true, true]} : memref<8xf32>, vector<2xf32>
  return
}

// -----

func.func @read_width(%m: memref<8xf32>, %i: index, %x: f32) {
  // expected-error @below {{requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the source element type}}
  %0 = vector.transfer_read %m[%i], %x : memref<8xf32>, vector<3xi8>
  return
}

// -----

func.func @write_broadcast(%m: memref<8xf32>, %i: index, %v: vector<2xf32>) {
  // expected-error @below {{should not have broadcast dimensions}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<2xf32>, memref<8xf32>
  return
}

// -----

func.func @constant_mask() {
  // expected-error @below {{expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim}}
  %0 = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @constant_mask_scalable() {
  // expected-error @below {{only supports 'none set' or 'all set' scalable dimensions}}
  %0 = vector.constant_mask [1] : vector<[2]xi1>
  return
}

// -----

func.func @create_mask(%i: index) {
  // expected-error @below {{must specify an operand for each result vector dimension}}
  %0 = vector.create_mask %i : vector<2x2xi1>
  return
}

// -----

func.func @mask_type(%k: vector<3xi1>, %v: vector<2xf32>) {
  // expected-error @below {{expects a 'vector<2xi1>' mask for the maskable operation}}
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<2xf32> into f32 } : vector<3xi1> -> f32
  return
}

// -----

func.func @mask_other_op(%k: vector<2xi1>, %v: vector<2xf32>) {
  // expected-error @below {{expects a MaskableOpInterface within the mask region}}
  %0 = vector.mask %k { arith.negf %v : vector<2xf32> } : vector<2xi1> -> vector<2xf32>
  return
}

// -----

func.func @mask_passthru(%k: vector<2xi1>, %v: vector<2xf32>, %x: f32) {
  // expected-error @below {{doesn't expect a passthru argument for this maskable operation}}
  %0 = vector.mask %k, %x { vector.reduction <add>, %v : vector<2xf32> into f32 } : vector<2xi1> -> f32
  return
}

// -----

func.func @mask_results(%k: vector<2xi1>) {
  // expected-error @below {{expects number of results to match mask region yielded values}}
  %0 = vector.mask %k { } : vector<2xi1> -> f32
  return
}

// -----

func.func @print(%x: f32) {
  // expected-error @below {{failed to verify that `source` or `punctuation` are not set when printing strings}}
  vector.print %x : f32 str "text"
  return
}

// -----

func.func @step() {
  // expected-error @below {{result #0 must be vector of index values of ranks 1, but got 'vector<2x2xindex>'}}
  %0 = vector.step : vector<2x2xindex>
  return
}

// -----

func.func @contract_to_tensor(%a: vector<2xf32>, %t: tensor<2xf32>) {
  // expected-error @below {{unsupported contraction type}}
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %a, %t : vector<2xf32>, vector<2xf32> into tensor<2xf32>
  return
}
