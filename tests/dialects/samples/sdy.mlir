// Shardy's ops, which JAX puts into sharded programs.
sdy.mesh @mesh = <["a"=2, "b"=2]> {stablehlo.mesh = {axes = [{name = "a", size = 2 : i64}, {name = "b", size = 2 : i64}]}}
sdy.mesh @"one device" = <[], device_ids=[3]>
func.func @all(%x: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"a"}, {}]>}, %u: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}, {}], unreduced={"b"}>}) {
  %0 = sdy.sharding_constraint %x <@mesh, [{"a", ?}p1, {?}], replicated={"b"}> {my.note} : tensor<8x8xf32>
  %1 = sdy.reshard %x <mesh<["c"=4]>, [{"c":(1)2}, {}]> : tensor<8x8xf32>
  %2 = sdy.constant dense<1.0> : tensor<8xf32>
  sdy.sharding_group %x group_id=3 : tensor<8x8xf32>
  %3 = sdy.propagation_barrier %x allowed_direction=FORWARD : tensor<8x8xf32>
  %4 = sdy.manual_computation(%x) in_shardings=[<@mesh, [{"a"}, {}]>] out_shardings=[<@mesh, [{"a"}, {}]>] manual_axes={"a"} (%part: tensor<4x8xf32>) {
    sdy.return %part : tensor<4x8xf32>
  } {my.note} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  sdy.manual_computation() in_shardings=[] out_shardings=[] manual_axes={} () {
    sdy.return
  } : () -> ()
  %5 = sdy.named_computation<"plain">(%x) (%y: tensor<8x8xf32>) {
    sdy.return %y : tensor<8x8xf32>
  } : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %6 = sdy.named_computation<"sharded">(%x) in_shardings=[<@mesh, [{"a"}, {}]>] out_shardings=[<@mesh, [{}, {}]>] (%y: tensor<8x8xf32>) {
    sdy.return %y : tensor<8x8xf32>
  } {my.note} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %7 = sdy.data_flow_edge %5 : tensor<8x8xf32>
  %8 = sdy.data_flow_edge %6 sharding=<@mesh, [{"a"}, {}]> : tensor<8x8xf32>
  %9 = sdy.all_gather [{"a"}, {}] %x out_sharding=<@mesh, [{}, {}]> : tensor<8x8xf32>
  %10 = sdy.all_slice [{}, {"b"}] %x out_sharding=<@mesh, [{"a"}, {"b"}]> : tensor<8x8xf32>
  %11 = sdy.all_to_all [{"a"}: 0->1] %x out_sharding=<@mesh, [{}, {"a"}]> : tensor<8x8xf32>
  %12 = sdy.collective_permute %x out_sharding=<@mesh, [{"b"}, {}]> : tensor<8x8xf32>
  %13 = sdy.all_reduce {"b"} %u out_sharding=<@mesh, [{}, {}]> : tensor<8x8xf32>
  %14 = sdy.all_reduce max {"b"} %x out_sharding=<@mesh, [{"a"}, {}]> : tensor<8x8xf32>
  %15 = sdy.reduce_scatter [{"b"}, {}] %u out_sharding=<@mesh, [{"b"}, {}]> : tensor<8x8xf32>
  %16 = sdy.replicated_to_unreduced {"b"} %x out_sharding=<@mesh, [{"a"}, {}], unreduced={"b"}> : tensor<8x8xf32>
  %17 = sdy.sharded_to_unreduced [{"a"}, {}] %x out_sharding=<@mesh, [{}, {}], unreduced={"a"}> : tensor<8x8xf32>
  return
}
func.func private @edge(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = sdy.func_data_flow_edge %x : tensor<8xf32>
  return %0 : tensor<8xf32>
}
