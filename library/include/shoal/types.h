/* The types and constants of the API. */
#ifndef SHOAL_TYPES_H
#define SHOAL_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SHOAL_VERSION_MAJOR 1
#define SHOAL_VERSION_MINOR 0
#define SHOAL_VERSION_PATCH 0

#define SHOAL_API __attribute__((visibility("default")))

/* A device, a stream and some settings. One thread at a time may use a handle. */
typedef struct shoal_context *shoal_handle;
typedef struct shoal_batch_plan_state *shoal_batch_plan;

typedef int32_t shoal_int;
typedef int64_t shoal_stride; /* in elements */

/* x is the real part. They are laid out as C's, C++'s and the vendors' complex types are. */
typedef struct shoal_float_complex {
    float x, y;
} shoal_float_complex;

typedef struct shoal_double_complex {
    double x, y;
} shoal_double_complex;

/* The bits of an IEEE binary16 number, and the upper 16 bits of a float. */
typedef struct shoal_half {
    uint16_t data;
} shoal_half;

typedef struct shoal_bfloat16 {
    uint16_t data;
} shoal_bfloat16;

/* The types that an _ex function is told: _r is real, and _c complex. */
typedef enum shoal_datatype {
    shoal_datatype_f16_r = 150,
    shoal_datatype_f32_r = 151,
    shoal_datatype_f64_r = 152,
    shoal_datatype_f32_c = 154,
    shoal_datatype_f64_c = 155,
    shoal_datatype_i8_r = 160,
    shoal_datatype_i32_r = 162,
    shoal_datatype_bf16_r = 168,
    shoal_datatype_invalid = 255
} shoal_datatype;

/* gemm_ex takes one for rocBLAS's sake. The tuning tables choose the kernel either way. */
typedef enum shoal_gemm_algo {
    shoal_gemm_algo_standard = 0,
    shoal_gemm_algo_solution_index = 1
} shoal_gemm_algo;

/* After a failure, shoal_last_error() gives its cause in words. */
typedef enum shoal_status {
    shoal_status_success = 0,
    shoal_status_invalid_handle = 1, /* null, or another library's */
    shoal_status_not_implemented = 2,
    shoal_status_invalid_pointer = 3,
    shoal_status_invalid_size = 4,
    shoal_status_memory_error = 5,
    shoal_status_internal_error = 6, /* the GPU runtime failed */
    shoal_status_perf_degraded = 7,  /* never returned */
    shoal_status_size_query_mismatch = 8,
    shoal_status_size_increased = 9, /* these two answer a call made during a size query */
    shoal_status_size_unchanged = 10,
    shoal_status_invalid_value = 11,
    shoal_status_continue = 12, /* never returned */
    shoal_status_check_numerics_fail = 13,
    shoal_status_excluded_from_build = 14,
    shoal_status_arch_mismatch = 15 /* the build has no code for this device */
} shoal_status;

typedef enum shoal_operation {
    shoal_operation_none = 111,
    shoal_operation_transpose = 112,
    shoal_operation_conjugate_transpose = 113
} shoal_operation;

/* No routine accepts shoal_fill_full or shoal_side_both. */
typedef enum shoal_fill { shoal_fill_upper = 121, shoal_fill_lower = 122, shoal_fill_full = 123 } shoal_fill;

typedef enum shoal_diagonal { shoal_diagonal_non_unit = 131, shoal_diagonal_unit = 132 } shoal_diagonal;

typedef enum shoal_side { shoal_side_left = 141, shoal_side_right = 142, shoal_side_both = 143 } shoal_side;

/* Where alpha and beta are. */
typedef enum shoal_pointer_mode {
    shoal_pointer_mode_host = 0,
    shoal_pointer_mode_device = 1
} shoal_pointer_mode;

/* Kept and logged for rocBLAS's sake. Results are repeatable in either mode. */
typedef enum shoal_atomics_mode {
    shoal_atomics_not_allowed = 0,
    shoal_atomics_allowed = 1
} shoal_atomics_mode;

/* These two are kept for rocBLAS's sake. No mode lowers the precision, and no metric changes the kernels. */
typedef enum shoal_math_mode { shoal_default_math = 0, shoal_xf32_xdl_math_op = 1 } shoal_math_mode;

typedef enum shoal_performance_metric {
    shoal_default_performance_metric = 0,
    shoal_device_efficiency_performance_metric = 1,
    shoal_cu_efficiency_performance_metric = 2
} shoal_performance_metric;

/* When a _vbatched routine reports a bad entry in its size arrays. Either way the call writes nothing. */
typedef enum shoal_size_check {
    shoal_size_check_immediate = 0, /* in its status, after waiting until the sizes have been read */
    shoal_size_check_deferred = 1   /* through shoal_get_size_error(), so that it never waits */
} shoal_size_check;

/* The bits of the environment variable SHOAL_LAYER. */
typedef enum shoal_layer_mode {
    shoal_layer_mode_none = 0,
    shoal_layer_mode_log_trace = 1,
    shoal_layer_mode_log_bench = 2,
    shoal_layer_mode_log_profile = 4
} shoal_layer_mode;

/* The bits of the environment variable SHOAL_CHECK_NUMERICS. */
typedef enum shoal_check_numerics_mode {
    shoal_check_numerics_mode_no_check = 0,
    shoal_check_numerics_mode_info = 1,        /* report every operand */
    shoal_check_numerics_mode_warn = 2,        /* report those with a NaN, an Inf or a subnormal number */
    shoal_check_numerics_mode_fail = 4,        /* return shoal_status_check_numerics_fail for those */
    shoal_check_numerics_mode_only_nan_inf = 8 /* excuse subnormal numbers */
} shoal_check_numerics_mode;

#endif
