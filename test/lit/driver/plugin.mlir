// RUN: cc -shared -fPIC -I %root/include %S/Inputs/plugin.c -o %t.so
// RUN: tinyhlo-opt %s --count-pings --load-dialect-plugin=%t.so --load-pass-plugin %t.so \
// RUN:   --mlir-pass-statistics 2>&1 | FileCheck %s
// RUN: not tinyhlo-opt %s --load-pass-plugin=%t.missing 2>&1 | grep 'cannot load the plugin'

// CHECK-DAG: (S) 2 pings
// CHECK-DAG: toy.ping
toy.ping
toy.ping
