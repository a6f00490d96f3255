#map = affine_map<(d0) -> (d0)>
module {
  func.func @f(%a: i32 loc("sample.mlir":3:14), %h: f16 loc("sample.mlir":3:23), %flag: i1 loc("sample.mlir":3:32)) -> (i32, f16) attributes {note = "caf\C3\A9", order = #map} {
    %weights = "toy.weights"() {data = dense_resource<blob> : tensor<1xi32>} : () -> i32 loc(#loc0)
    %r0 = arith.constant 4 : i32 loc(#loc1)
    %2 = arith.muli %a, %r0 : i32 loc(#loc1)
    %pair:2 = "toy.pair"(%2) : (i32) -> (i32, i32) loc("sample.mlir":9:3)
    %r2 = arith.extf %h : f16 to f32 loc("sample.mlir":10:3)
    %3 = arith.negf %r2 : f32 loc("sample.mlir":10:3)
    %r4 = arith.truncf %3 : f32 to f16 loc("sample.mlir":10:3)
    cf.cond_br %flag, ^done(%pair#1 : i32), ^done(%weights : i32) loc("sample.mlir":11:3)
  ^done(%result: i32 loc("sample.mlir":12:7)):
    return %result, %r4 : i32, f16 loc("sample.mlir":13:3)
  } loc("sample.mlir":3:1)
} loc("sample.mlir":1:1)
#loc2 = loc(unknown)
#loc3 = loc("x")
#loc0 = loc(fused<"why">[#loc2, #loc3])
#loc4 = loc("model.py":3:1)
#loc5 = loc("inner"(#loc4))
#loc6 = loc("model.py":9:5)
#call = loc(callsite(#loc5 at #loc6))
#loc7 = loc("sample.mlir":8:3)
#loc1 = loc(fused[#call, #loc7])

{-#
  dialect_resources: {
    builtin: {
      blob: "0x0400000007000000"
    }
  }
#-}
