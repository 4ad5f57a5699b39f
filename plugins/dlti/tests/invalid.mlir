// RUN: dialecta-opt --split-input-file --verify-diagnostics %s

// expected-error @below {{attribute 'dlti.unknown' not supported by dialect}}
module attributes {dlti.unknown} {}

// -----

// expected-error @below {{'dlti.dl_spec' is expected to be a #dlti.dl_spec attribute}}
module attributes {dlti.dl_spec = 1} {}

// -----

// expected-error @below {{'dlti.map' is expected to be a #dlti.map attribute}}
module attributes {dlti.map = 1} {}

// -----

// expected-error @below {{expected a type or a quoted string}}
module attributes {test.a = #dlti.dl_entry<1, 2>} {}

// -----

// expected-error @below {{empty string as DLTI key is not allowed}}
module attributes {test.a = #dlti.map<"" = 1>} {}

// -----

// expected-error @below {{repeated DLTI key: "a"}}
module attributes {test.a = #dlti.map<"a" = 1, "a" = 2>} {}

// -----

// expected-error @below {{repeated DLTI key: i32}}
module attributes {test.a = #dlti.dl_spec<i32 = 1, i32 = 2>} {}

// -----

// expected-error @below {{value associated with key "CPU" is not a DLTI device spec}}
module attributes {test.a = #dlti.target_system_spec<"CPU" = 1>} {}

// -----

// expected-error @below {{'dlti.endianness' data layout entry is expected to be either 'big' or 'little'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}

// -----

// expected-error @below {{unknown data layout entry name: dlti.colour}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.colour" = 1>} {}

// -----

// expected-error @below {{expected integer attribute in the data layout entry for 'index'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = "wide">} {}

// -----

// expected-error @below {{expected a dense i64 elements attribute in the data layout entry #dlti.dl_entry<i32, 32 : i64>}}
module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = 32>} {}

// -----

// expected-error @below {{preferred alignment is expected to be greater than or equal to the abi alignment in data layout entry #dlti.dl_entry<i32, dense<[64, 32]> : vector<2xi64>>}}
module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = dense<[64, 32]> : vector<2xi64>>} {}

// -----

// expected-error @below {{unexpected data layout for a built-in type}}
module attributes {dlti.dl_spec = #dlti.dl_spec<tuple<> = 1>} {}
