; Copies between two memrefs of any rank and strides.

%unranked = type {i64, ptr}
%ranked = type {ptr, ptr, i64, [0 x i64]}

define void @memrefCopy(i64 %bytes, ptr %source, ptr %target) {
  %rank = load i64, ptr %source
  %from = call {ptr, ptr} @open(i64 %bytes, ptr %source)
  %to = call {ptr, ptr} @open(i64 %bytes, ptr %target)
  %from.first = extractvalue {ptr, ptr} %from, 0
  %from.sizes = extractvalue {ptr, ptr} %from, 1
  %to.first = extractvalue {ptr, ptr} %to, 0
  %to.sizes = extractvalue {ptr, ptr} %to, 1
  %from.strides = getelementptr i64, ptr %from.sizes, i64 %rank
  %to.strides = getelementptr i64, ptr %to.sizes, i64 %rank
  call void @copy(i64 %bytes, i64 %rank, ptr %from.sizes, ptr %from.first, ptr %from.strides,
                  ptr %to.first, ptr %to.strides)
  ret void
}

; The addresses of the first element and of the sizes.
define private {ptr, ptr} @open(i64 %bytes, ptr %memref) {
  %ranked.at = getelementptr %unranked, ptr %memref, i32 0, i32 1
  %ranked = load ptr, ptr %ranked.at
  %aligned.at = getelementptr %ranked, ptr %ranked, i32 0, i32 1
  %offset.at = getelementptr %ranked, ptr %ranked, i32 0, i32 2
  %sizes = getelementptr %ranked, ptr %ranked, i32 0, i32 3
  %aligned = load ptr, ptr %aligned.at
  %first = call ptr @advance(ptr %aligned, ptr %offset.at, i64 %bytes)
  %half = insertvalue {ptr, ptr} poison, ptr %first, 0
  %pair = insertvalue {ptr, ptr} %half, ptr %sizes, 1
  ret {ptr, ptr} %pair
}

define private ptr @advance(ptr %start, ptr %count.at, i64 %bytes) {
  %count = load i64, ptr %count.at
  %distance = mul i64 %count, %bytes
  %end = getelementptr i8, ptr %start, i64 %distance
  ret ptr %end
}

define private void @copy(i64 %bytes, i64 %rank, ptr %sizes, ptr %from, ptr %from.strides, ptr %to, ptr %to.strides) {
  %is.element = icmp eq i64 %rank, 0
  br i1 %is.element, label %element, label %dimension
element:
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %bytes, i1 false)
  ret void
dimension:
  %size = load i64, ptr %sizes
  %from.stride = load i64, ptr %from.strides
  %to.stride = load i64, ptr %to.strides
  %is.last = icmp eq i64 %rank, 1
  %from.is.dense = icmp eq i64 %from.stride, 1
  %to.is.dense = icmp eq i64 %to.stride, 1
  %are.dense = and i1 %from.is.dense, %to.is.dense
  %is.block = and i1 %is.last, %are.dense
  br i1 %is.block, label %block, label %rows
block:
  %length = mul i64 %size, %bytes
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %length, i1 false)
  ret void
rows:
  %inner.rank = sub i64 %rank, 1
  %inner.sizes = getelementptr i64, ptr %sizes, i64 1
  %inner.from.strides = getelementptr i64, ptr %from.strides, i64 1
  %inner.to.strides = getelementptr i64, ptr %to.strides, i64 1
  br label %test
test:
  %index = phi i64 [0, %rows], [%next, %row]
  %from.row = phi ptr [%from, %rows], [%from.next, %row]
  %to.row = phi ptr [%to, %rows], [%to.next, %row]
  %has.more = icmp slt i64 %index, %size
  br i1 %has.more, label %row, label %done
row:
  call void @copy(i64 %bytes, i64 %inner.rank, ptr %inner.sizes, ptr %from.row, ptr %inner.from.strides,
                  ptr %to.row, ptr %inner.to.strides)
  %next = add i64 %index, 1
  %from.next = call ptr @advance(ptr %from.row, ptr %from.strides, i64 %bytes)
  %to.next = call ptr @advance(ptr %to.row, ptr %to.strides, i64 %bytes)
  br label %test
done:
  ret void
}
