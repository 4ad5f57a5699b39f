// RUN: dialecta-opt %s | dialecta-opt | FileCheck %s

// CHECK: dlti.dl_spec = #dlti.dl_spec<i16 = dense<[16, 32]> : vector<2xi64>, "dlti.endianness" = "big", index = 32 : i64
module attributes {
  dlti.dl_spec = #dlti.dl_spec<
    #dlti.dl_entry<i16, dense<[16, 32]> : vector<2xi64>>, "dlti.endianness" = "big", index = 32,
    "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<64, function_dependent = true>>,
  dlti.map = #dlti.map<f32 = #dlti.map<"lanes" = 8 : i8>, "empty" = #dlti.dl_spec<>>,
  dlti.target_system_spec = #dlti.target_system_spec<"host" = #dlti.target_device_spec<"cores" = 2 : ui32>>,
  test.entry = #dlti.dl_entry<"alone", unit>
} {}
