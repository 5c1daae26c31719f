// Printing a blob in full would turn this into 32 GB of text.
// RUN: tinyhlo-opt %s --verify-diagnostics

// expected-error @+1 {{the blob holds one element, not all those of tensor<4294967296xf32>}}
%0 = stablehlo.constant dense_resource<weights> : tensor<4294967296xf32>
{-#
  dialect_resources: {builtin: {weights: "0x040000000000803F"}}
#-}
