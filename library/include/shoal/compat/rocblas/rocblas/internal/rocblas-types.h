#ifndef SHOAL_COMPAT_ROCBLAS_TYPES_H
#define SHOAL_COMPAT_ROCBLAS_TYPES_H

/* rocBLAS brings these two along, and programs rely on it. */
#include <float.h>
#include <math.h>

#include "../../../hip_types.h"
#include "../../../symbol.h"
#include "rocblas-bfloat16.h"
#include "rocblas-complex-types.h"

/* A cast turns it into a shoal_handle, and back. */
typedef struct _rocblas_handle *rocblas_handle;

typedef shoal_int rocblas_int;
typedef shoal_stride rocblas_stride;
typedef float rocblas_float;
typedef double rocblas_double;

#ifdef ROCM_USE_FLOAT16
typedef _Float16 rocblas_half;
#else
typedef shoal_half rocblas_half;
#endif

typedef enum rocblas_status_ {
    rocblas_status_success = shoal_status_success,
    rocblas_status_invalid_handle = shoal_status_invalid_handle,
    rocblas_status_not_implemented = shoal_status_not_implemented,
    rocblas_status_invalid_pointer = shoal_status_invalid_pointer,
    rocblas_status_invalid_size = shoal_status_invalid_size,
    rocblas_status_memory_error = shoal_status_memory_error,
    rocblas_status_internal_error = shoal_status_internal_error,
    rocblas_status_perf_degraded = shoal_status_perf_degraded,
    rocblas_status_size_query_mismatch = shoal_status_size_query_mismatch,
    rocblas_status_size_increased = shoal_status_size_increased,
    rocblas_status_size_unchanged = shoal_status_size_unchanged,
    rocblas_status_invalid_value = shoal_status_invalid_value,
    rocblas_status_continue = shoal_status_continue,
    rocblas_status_check_numerics_fail = shoal_status_check_numerics_fail,
    rocblas_status_excluded_from_build = shoal_status_excluded_from_build,
    rocblas_status_arch_mismatch = shoal_status_arch_mismatch
} rocblas_status;

typedef enum rocblas_operation_ {
    rocblas_operation_none = shoal_operation_none,
    rocblas_operation_transpose = shoal_operation_transpose,
    rocblas_operation_conjugate_transpose = shoal_operation_conjugate_transpose
} rocblas_operation;

typedef enum rocblas_fill_ {
    rocblas_fill_upper = shoal_fill_upper,
    rocblas_fill_lower = shoal_fill_lower,
    rocblas_fill_full = shoal_fill_full
} rocblas_fill;

typedef enum rocblas_diagonal_ {
    rocblas_diagonal_non_unit = shoal_diagonal_non_unit,
    rocblas_diagonal_unit = shoal_diagonal_unit
} rocblas_diagonal;

typedef enum rocblas_side_ {
    rocblas_side_left = shoal_side_left,
    rocblas_side_right = shoal_side_right,
    rocblas_side_both = shoal_side_both
} rocblas_side;

typedef enum rocblas_pointer_mode_ {
    rocblas_pointer_mode_host = shoal_pointer_mode_host,
    rocblas_pointer_mode_device = shoal_pointer_mode_device
} rocblas_pointer_mode;

typedef enum rocblas_atomics_mode_ {
    rocblas_atomics_not_allowed = shoal_atomics_not_allowed,
    rocblas_atomics_allowed = shoal_atomics_allowed
} rocblas_atomics_mode;

typedef enum rocblas_math_mode_ {
    rocblas_default_math = shoal_default_math,
    rocblas_xf32_xdl_math_op = shoal_xf32_xdl_math_op
} rocblas_math_mode;

typedef enum rocblas_performance_metric_ {
    rocblas_default_performance_metric = shoal_default_performance_metric,
    rocblas_device_efficiency_performance_metric = shoal_device_efficiency_performance_metric,
    rocblas_cu_efficiency_performance_metric = shoal_cu_efficiency_performance_metric
} rocblas_performance_metric;

typedef enum rocblas_gemm_algo_ {
    rocblas_gemm_algo_standard = shoal_gemm_algo_standard,
    rocblas_gemm_algo_solution_index = shoal_gemm_algo_solution_index
} rocblas_gemm_algo;

typedef enum rocblas_gemm_flags_ {
    rocblas_gemm_flags_none = 0,
    rocblas_gemm_flags_use_cu_efficiency = 2,
    rocblas_gemm_flags_fp16_alt_impl = 4,
    rocblas_gemm_flags_check_solution_index = 8,
    rocblas_gemm_flags_fp16_alt_impl_rnz = 16,
    rocblas_gemm_flags_stochastic_rounding = 32
} rocblas_gemm_flags;

typedef enum rocblas_size_check_ {
    rocblas_size_check_immediate = shoal_size_check_immediate,
    rocblas_size_check_deferred = shoal_size_check_deferred
} rocblas_size_check;

typedef enum rocblas_layer_mode_ {
    rocblas_layer_mode_none = shoal_layer_mode_none,
    rocblas_layer_mode_log_trace = shoal_layer_mode_log_trace,
    rocblas_layer_mode_log_bench = shoal_layer_mode_log_bench,
    rocblas_layer_mode_log_profile = shoal_layer_mode_log_profile
} rocblas_layer_mode;

typedef enum rocblas_check_numerics_mode_ {
    rocblas_check_numerics_mode_no_check = shoal_check_numerics_mode_no_check,
    rocblas_check_numerics_mode_info = shoal_check_numerics_mode_info,
    rocblas_check_numerics_mode_warn = shoal_check_numerics_mode_warn,
    rocblas_check_numerics_mode_fail = shoal_check_numerics_mode_fail,
    rocblas_check_numerics_mode_only_nan_inf = shoal_check_numerics_mode_only_nan_inf
} rocblas_check_numerics_mode;

typedef enum rocblas_datatype_ {
    rocblas_datatype_f16_r = 150,
    rocblas_datatype_f32_r = 151,
    rocblas_datatype_f64_r = 152,
    rocblas_datatype_f16_c = 153,
    rocblas_datatype_f32_c = 154,
    rocblas_datatype_f64_c = 155,
    rocblas_datatype_i8_r = 160,
    rocblas_datatype_u8_r = 161,
    rocblas_datatype_i32_r = 162,
    rocblas_datatype_u32_r = 163,
    rocblas_datatype_i8_c = 164,
    rocblas_datatype_u8_c = 165,
    rocblas_datatype_i32_c = 166,
    rocblas_datatype_u32_c = 167,
    rocblas_datatype_bf16_r = 168,
    rocblas_datatype_bf16_c = 169,
    rocblas_datatype_f8_r = 170,
    rocblas_datatype_bf8_r = 171,
    rocblas_datatype_invalid = 255
} rocblas_datatype;

#endif
