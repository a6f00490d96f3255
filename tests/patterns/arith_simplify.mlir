// A `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @kept_flag(
// CHECK-NEXT: arith.constant 30
// CHECK-NEXT: arith.addi %x, {{.*}} overflow<nsw> :
// CHECK-NEXT: return
func.func @kept_flag(%x: i8) -> i8 {
  %a = arith.constant 10 : i8
  %b = arith.constant 20 : i8
  %y = arith.addi %a, %x overflow<nsw, nuw> : i8
  %z = arith.addi %y, %b overflow<nsw> : i8
  return %z : i8
}

// CHECK-LABEL: func.func @offsets(
// CHECK-NEXT: arith.constant 17
// CHECK-NEXT: arith.subi %{{.*}}, %x
// CHECK-NEXT: return
func.func @offsets(%x: i32) -> i32 {
  %a = arith.constant 7 : i32
  %b = arith.constant 10 : i32
  %y = arith.subi %x, %a : i32
  %z = arith.subi %b, %y : i32
  return %z : i32
}

// CHECK-LABEL: func.func @miss_division_may_follow_overflow(
// CHECK-NEXT: arith.muli
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: return
func.func @miss_division_may_follow_overflow(%x: i8, %y: i8) -> i8 {
  %a = arith.muli %x, %y overflow<nuw> : i8
  %b = arith.divsi %a, %y : i8
  return %b : i8
}

// CHECK-LABEL: func.func @miss_shifts_past_the_width(
// CHECK-NEXT: arith.constant
// CHECK-NEXT: arith.shrui
// CHECK-NEXT: arith.shrui
// CHECK-NEXT: return
func.func @miss_shifts_past_the_width(%x: i8) -> i8 {
  %c = arith.constant 4 : i8
  %a = arith.shrui %x, %c : i8
  %b = arith.shrui %a, %c : i8
  return %b : i8
}

// CHECK-LABEL: func.func @reassociated(
// CHECK-NEXT: arith.constant 3.0
// CHECK-NEXT: arith.constant 9.0
// CHECK-NEXT: arith.mulf %x
// CHECK-NEXT: arith.mulf %x, %c :
// CHECK-NEXT: arith.mulf %d
// CHECK-NEXT: return
func.func @reassociated(%x: f32) -> (f32, f32) {
  %c = arith.constant 3.0 : f32
  %a = arith.mulf %x, %c fastmath<fast> : f32
  %b = arith.mulf %a, %c fastmath<fast> : f32
  %d = arith.mulf %x, %c : f32
  %e = arith.mulf %d, %c fastmath<fast> : f32
  return %b, %e : f32, f32
}

// CHECK-LABEL: func.func @casts(
// CHECK-NEXT: arith.extui %x : i8 to i16
// CHECK-NEXT: return %x,
func.func @casts(%x: i8) -> (i8, i16) {
  %wide = arith.extui %x : i8 to i32
  %wider = arith.extsi %wide : i32 to i64
  %a = arith.trunci %wider : i64 to i8
  %b = arith.trunci %wider : i64 to i16
  return %a, %b : i8, i16
}

// CHECK-LABEL: func.func @miss_zeros_after_sign(
// CHECK-NEXT: arith.extsi
// CHECK-NEXT: arith.extui
// CHECK-NEXT: return
func.func @miss_zeros_after_sign(%x: i8) -> i32 {
  %a = arith.extsi %x : i8 to i16
  %b = arith.extui %a : i16 to i32
  return %b : i32
}

// CHECK-LABEL: func.func @miss_index_may_be_narrow(
// CHECK-NEXT: arith.index_cast
// CHECK-NEXT: arith.index_cast
// CHECK-NEXT: return
func.func @miss_index_may_be_narrow(%x: i64) -> i64 {
  %a = arith.index_cast %x : i64 to index
  %b = arith.index_cast %a : index to i64
  return %b : i64
}

// CHECK-LABEL: func.func @negated_compare(
// CHECK-NEXT: arith.cmpf uge
// CHECK-NEXT: return
func.func @negated_compare(%x: f32, %y: f32) -> i1 {
  %true = arith.constant true
  %less = arith.cmpf olt, %x, %y : f32
  %a = arith.xori %true, %less : i1
  return %a : i1
}

// CHECK-LABEL: func.func @greatest(
// CHECK-NEXT: arith.maxui
// CHECK-NEXT: return
func.func @greatest(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> {
  %less = arith.cmpi ult, %x, %y : vector<2xi32>
  %a = arith.select %less, %y, %x : vector<2xi1>, vector<2xi32>
  return %a : vector<2xi32>
}

// CHECK-LABEL: func.func @miss_select_hides_poison(
// CHECK-NEXT: arith.constant
// CHECK-NEXT: arith.select
// CHECK-NEXT: return
func.func @miss_select_hides_poison(%p: i1, %q: i1) -> i1 {
  %false = arith.constant false
  %a = arith.select %p, %q, %false : i1
  return %a : i1
}
