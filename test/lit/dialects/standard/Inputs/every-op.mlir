#map = affine_map<(d0)[s0] -> (d0 + s0)>
#map1 = affine_map<()[s0] -> (s0, 3)>
#map2 = affine_map<(d0) -> (d0, 1)>
#map3 = affine_map<(d0) -> (d0)>
#map4 = affine_map<(d0) -> (d0 mod 4, d0 ceildiv 3)>
module {
  memref.global "private" constant @g : memref<2xf32> = dense<[1.000000e+00, 2.000000e+00]> {alignment = 64 : i64}
  memref.global @h : memref<2xf32> = uninitialized
  memref.global "public" @e : memref<2xf32>
  func.func @syntax(%arg0: i32, %arg1: f32, %arg2: index, %arg3: i1, %arg4: memref<?x4xf32>, %arg5: memref<64xi8>, %arg6: tensor<?x4xf32>, %arg7: vector<4xi1>, %arg8: vector<4xf32>) {
    %c1_i32 = arith.constant 1 : i32
    %c-1 = arith.constant -1 : index
    %true = arith.constant true
    %cst = arith.constant dense<1> : tensor<2xi32>
    %cst_0 = arith.constant {note} 1.000000e+00 : f32
    %0 = arith.addi %arg0, %c1_i32 overflow<nsw, nuw> {note} : i32
    %1 = arith.addi %arg0, %c1_i32 : i32
    %2 = arith.shli %arg0, %c1_i32 : i32
    %3 = arith.addf %arg1, %arg1 fastmath<fast> : f32
    %4 = arith.addf %arg1, %arg1 fastmath<nnan,ninf> : f32
    %5 = arith.cmpf olt, %arg1, %arg1 : f32
    %6 = arith.cmpi slt, %arg0, %arg0 : i32
    %7 = arith.select %arg7, %arg8, %arg8 {note} : vector<4xi1>, vector<4xf32>
    %8 = arith.truncf %arg1 : f32 to f16
    %9 = arith.truncf %arg1 to_nearest_even fastmath<contract> : f32 to f16
    %10 = arith.extf %arg1 : f32 to f64
    %11 = arith.extf %arg1 fastmath<none> : f32 to f64
    %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
    %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
    %12 = math.fpowi %arg1, %arg0 fastmath<afn> : f32, i32
    %13 = math.fma %arg1, %arg1, %arg1 : f32
    %14 = math.ctlz %arg0 : i32
    %15 = arith.remf %arg1, %arg1 : f32
    %16 = arith.maxnumf %arg1, %arg1 : f32
    %17 = arith.negf %arg1 : f32
    %alloc = memref.alloc(%arg2) {alignment = 8 : i64} : memref<?xf32>
    %alloca = memref.alloca()[%arg2] : memref<4xf32, strided<[1], offset: ?>>
    %18 = memref.load %arg4[%arg2, %arg2] : memref<?x4xf32>
    %19 = memref.load %arg4[%arg2, %arg2] : memref<?x4xf32>
    memref.store %arg1, %arg4[%arg2, %arg2] {nontemporal = true} : memref<?x4xf32>
    %view = memref.view %arg5[%arg2][%arg2] : memref<64xi8> to memref<?xf32>
    %subview = memref.subview %arg4[%arg2, 0] [1, 4] [1, 1] {note} : memref<?x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    %cast = memref.cast %arg4 : memref<?x4xf32> to memref<*xf32>
    %dim = memref.dim {note} %arg4, %arg2 : memref<?x4xf32>
    %20 = memref.rank %arg4 {note} : memref<?x4xf32>
    memref.copy %arg4, %arg4 {note} : memref<?x4xf32> to memref<?x4xf32>
    %21 = memref.get_global @g : memref<2xf32> {note}
    memref.dealloc %alloc {note} : memref<?xf32>
    %22 = scf.for %arg9 = %arg0 to %arg0 step %arg0 iter_args(%arg10 = %arg1) -> (f32)  : i32 {
      scf.yield %arg10 : f32
    } {note}
    scf.for %arg9 = %arg0 to %arg0 step %arg0  : i32 {
    }
    scf.for %arg9 = %arg2 to %arg2 step %arg2 {
    }
    scf.if %arg3 {
    } else {
    } {note}
    %23 = scf.if %arg3 -> (f32) {
      scf.yield {note} %arg1 : f32
    } else {
      scf.yield %arg1 : f32
    }
    %24 = scf.while (%arg9 = %arg1) : (f32) -> f32 {
      scf.condition(%arg3) {note} %arg9 : f32
    } do {
    ^bb0(%arg9: f32):
      scf.yield %arg9 : f32
    } attributes {note}
    scf.while : () -> () {
      scf.condition(%arg3)
    } do {
      scf.yield
    }
    scf.parallel (%arg9, %arg10) = (%arg2, %arg2) to (%arg2, %arg2) step (%arg2, %arg2) {
      scf.reduce 
    } {note}
    %25 = scf.index_switch %arg2 {note} -> f32 
    case 2 {
      scf.yield %arg1 : f32
    }
    case 5 {
      scf.yield %arg1 : f32
    }
    default {
      scf.yield %arg1 : f32
    }
    scf.index_switch %arg2 
    case 2 {
      scf.yield
    }
    default {
    }
    %26 = affine.apply #map(%arg2)[%arg2] {note}
    %27 = affine.min #map1()[%arg2] {note}
    affine.for %arg9 = 0 to %arg2 step 2 {
      %31 = affine.load %arg4[%arg9 + 1, symbol(%arg2)] {note} : memref<?x4xf32>
      affine.store %31, %arg4[%arg9, 0] : memref<?x4xf32>
    } {note}
    %28 = affine.for %arg9 = max #map2(%arg2) to #map3(%arg2) iter_args(%arg10 = %arg1) -> (f32) {
      affine.yield %arg10 : f32
    }
    %29 = tensor.empty(%arg2) {note} : tensor<?xf32>
    %cast_1 = tensor.cast %arg6 : tensor<?x4xf32> to tensor<*xf32>
    %padded = tensor.pad %arg6 nofold low[%arg2, 0] high[1, 1] {
    ^bb0(%arg9: index, %arg10: index):
      tensor.yield %arg1 {note} : f32
    } {note} : tensor<?x4xf32> to tensor<?x5xf32>
    %extracted_slice = tensor.extract_slice %arg6[%arg2, 0] [1, 4] [1, 1] : tensor<?x4xf32> to tensor<4xf32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg6[%arg2, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<?x4xf32>
    %dim_2 = tensor.dim {note} %arg6, %arg2 : tensor<?x4xf32>
    %rank = tensor.rank %arg6 : tensor<?x4xf32>
    %extracted = tensor.extract %arg6[%arg2, %arg2] : tensor<?x4xf32>
    %from_elements = tensor.from_elements %arg1, %arg1 {note} : tensor<2xf32>
    cf.cond_br %arg3, ^bb1(%arg1 : f32), ^bb2 {note}
  ^bb1(%30: f32):  // 2 preds: ^bb0, ^bb1
    cf.br ^bb1(%30 : f32) {note}
  ^bb2:  // pred: ^bb0
    return
  }
  func.func @rows(%arg0: i32, %arg1: f32, %arg2: index, %arg3: i64) {
    %0 = arith.subi %arg0, %arg0 : i32
    %1 = arith.muli %arg0, %arg0 : i32
    %2 = arith.divsi %arg0, %arg0 : i32
    %3 = arith.divui %arg0, %arg0 : i32
    %4 = arith.ceildivsi %arg0, %arg0 : i32
    %5 = arith.ceildivui %arg0, %arg0 : i32
    %6 = arith.floordivsi %arg0, %arg0 : i32
    %7 = arith.remsi %arg0, %arg0 : i32
    %8 = arith.remui %arg0, %arg0 : i32
    %9 = arith.minsi %arg0, %arg0 : i32
    %10 = arith.minui %arg0, %arg0 : i32
    %11 = arith.maxsi %arg0, %arg0 : i32
    %12 = arith.maxui %arg0, %arg0 : i32
    %13 = arith.andi %arg0, %arg0 : i32
    %14 = arith.ori %arg0, %arg0 : i32
    %15 = arith.xori %arg0, %arg0 : i32
    %16 = arith.shrsi %arg0, %arg0 : i32
    %17 = arith.shrui %arg0, %arg0 : i32
    %low, %high = arith.mului_extended %arg0, %arg0 : i32
    %18 = arith.subf %arg1, %arg1 : f32
    %19 = arith.mulf %arg1, %arg1 : f32
    %20 = arith.divf %arg1, %arg1 : f32
    %21 = arith.minimumf %arg1, %arg1 : f32
    %22 = arith.maximumf %arg1, %arg1 : f32
    %23 = arith.minnumf %arg1, %arg1 : f32
    %24 = math.atan2 %arg1, %arg1 : f32
    %25 = math.copysign %arg1, %arg1 : f32
    %26 = math.powf %arg1, %arg1 : f32
    %27 = math.absf %arg1 : f32
    %28 = math.acos %arg1 : f32
    %29 = math.acosh %arg1 : f32
    %30 = math.asin %arg1 : f32
    %31 = math.asinh %arg1 : f32
    %32 = math.atan %arg1 : f32
    %33 = math.atanh %arg1 : f32
    %34 = math.cbrt %arg1 : f32
    %35 = math.ceil %arg1 : f32
    %36 = math.cos %arg1 : f32
    %37 = math.cosh %arg1 : f32
    %38 = math.erf %arg1 : f32
    %39 = math.exp %arg1 : f32
    %40 = math.exp2 %arg1 : f32
    %41 = math.expm1 %arg1 : f32
    %42 = math.floor %arg1 : f32
    %43 = math.log %arg1 : f32
    %44 = math.log10 %arg1 : f32
    %45 = math.log1p %arg1 : f32
    %46 = math.log2 %arg1 : f32
    %47 = math.round %arg1 : f32
    %48 = math.roundeven %arg1 : f32
    %49 = math.rsqrt %arg1 : f32
    %50 = math.sin %arg1 : f32
    %51 = math.sinh %arg1 : f32
    %52 = math.sqrt %arg1 : f32
    %53 = math.tan %arg1 : f32
    %54 = math.tanh %arg1 : f32
    %55 = math.trunc %arg1 : f32
    %56 = math.absi %arg0 : i32
    %57 = math.ctpop %arg0 : i32
    %58 = math.cttz %arg0 : i32
    %59 = math.ipowi %arg0, %arg0 : i32
    %60 = arith.cmpi eq, %arg2, %arg2 : index
    %61 = arith.cmpi ne, %arg2, %arg2 : index
    %62 = arith.cmpi sle, %arg2, %arg2 : index
    %63 = arith.cmpi sgt, %arg2, %arg2 : index
    %64 = arith.cmpi sge, %arg2, %arg2 : index
    %65 = arith.cmpi ult, %arg2, %arg2 : index
    %66 = arith.cmpi ule, %arg2, %arg2 : index
    %67 = arith.cmpi ugt, %arg2, %arg2 : index
    %68 = arith.cmpi uge, %arg2, %arg2 : index
    %69 = arith.cmpf false, %arg1, %arg1 : f32
    %70 = arith.cmpf oeq, %arg1, %arg1 : f32
    %71 = arith.cmpf ogt, %arg1, %arg1 : f32
    %72 = arith.cmpf oge, %arg1, %arg1 : f32
    %73 = arith.cmpf ole, %arg1, %arg1 : f32
    %74 = arith.cmpf one, %arg1, %arg1 : f32
    %75 = arith.cmpf ord, %arg1, %arg1 : f32
    %76 = arith.cmpf ueq, %arg1, %arg1 : f32
    %77 = arith.cmpf ugt, %arg1, %arg1 : f32
    %78 = arith.cmpf uge, %arg1, %arg1 : f32
    %79 = arith.cmpf ult, %arg1, %arg1 : f32
    %80 = arith.cmpf ule, %arg1, %arg1 : f32
    %81 = arith.cmpf une, %arg1, %arg1 : f32
    %82 = arith.cmpf uno, %arg1, %arg1 : f32
    %83 = arith.cmpf true, %arg1, %arg1 : f32
    %84 = arith.extsi %arg0 : i32 to i64
    %85 = arith.extui %arg0 : i32 to i64
    %86 = arith.trunci %arg3 : i64 to i8
    %87 = arith.sitofp %arg0 : i32 to f32
    %88 = arith.uitofp %arg0 : i32 to f64
    %89 = arith.fptosi %arg1 : f32 to i8
    %90 = arith.fptoui %arg1 : f32 to i64
    %91 = arith.index_cast %arg2 : index to i32
    %92 = arith.index_castui %arg0 : i32 to index
    %93 = arith.bitcast %arg1 : f32 to i32
    %94 = affine.max #map4(%arg2)
    return
  }
  func.func @uses_before_definitions(%arg0: memref<4xi32>) -> i32 {
    cf.br ^bb2
  ^bb1:  // pred: ^bb2
    %0 = arith.cmpi slt, %3, %3 : i32
    %1 = memref.load %arg0[%c0] : memref<4xi32>
    memref.store %3, %arg0[%c0] : memref<4xi32>
    %2 = arith.addi %3, %1 : i32
    return %2 : i32
  ^bb2:  // pred: ^bb0
    %c0 = arith.constant 0 : index
    %3 = memref.load %arg0[%c0] : memref<4xi32>
    cf.br ^bb1
  }
}

