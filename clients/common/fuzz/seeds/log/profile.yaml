- { rocblas_function: "rocblas_ztrtri_strided_batched", atomics_mode: atomics_allowed, uplo: 'L', N: 64, bsa: 0,
    ldinvA: 64, batch_count: 2, call_count: 3 }
- function: gemv # in block style
  precision: d
  M: 5
  norm_check: true
- { shoal_function: "shoal_sger_vbatched", M: '?', sizes: "sizes.csv", other: [1, *a] }
