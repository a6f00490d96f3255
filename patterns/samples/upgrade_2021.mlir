func @floats(%a: f32, %b: f32) -> f32 {
  %sum = addf %a, %b : f32
  %difference = subf %a, %b : f32
  %product = mulf %sum, %difference : f32
  %quotient = divf %product, %b : f32
  return %quotient : f32
}

func @integers(%a: i32, %b: i32) -> i32 {
  %seven = constant 7 : i32
  %sum = addi %a, %b : i32
  %difference = subi %a, %b : i32
  %signed = divi_signed %sum, %seven : i32
  %unsigned = divi_unsigned %difference, %seven : i32
  %product = muli %signed, %unsigned : i32
  return %product : i32
}

func @filled(%x: f32) -> tensor<4xf32> {
  %y = call @floats(%x, %x) : (f32, f32) -> f32
  %t = linalg.init_tensor [4] : tensor<4xf32>
  %r = linalg.fill ins(%y : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
