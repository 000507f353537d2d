/* <rocblas/rocblas.h> */
#include <shoal/compat/rocblas/rocblas.h>

#include "compat_support.h"
#include "harness/sample_calls.h"

enum { BLOCK = 128, ORDER = BLOCK + 22, COLUMNS = 3 };

#define LOWER rocblas_fill_lower, rocblas_operation_none, rocblas_diagonal_non_unit

static const rocblas_datatype datatypes[] = {rocblas_datatype_f32_r, rocblas_datatype_f64_r,
                                             rocblas_datatype_f32_c, rocblas_datatype_f64_c};

static rocblas_handle rocblas(void)
{
    return (rocblas_handle)new_handle();
}

#define assert_rocblas(call, status) assert_status((shoal_status)(call), shoal_status_##status)

TEST(rocblas, a_handle_honours_the_rocblas_variables)
{
    set_variable("ROCBLAS_LAYER", "1");
    set_variable("ROCBLAS_LOG_TRACE_PATH", temporary_path("trace"));
    rocblas_handle handle;
    assert_rocblas(rocblas_create_handle(&handle), success);
    assert_rocblas(rocblas_dtrsv(handle, LOWER, -1, NULL, 1, NULL, 1), invalid_size);
    assert_rocblas(rocblas_destroy_handle(handle), success);
    assert_contains(read_text(temporary_path("trace")), "shoal_dtrsv,L,N,N,-1,");
    assert_rocblas(rocblas_create_handle(NULL), invalid_handle);
}

TEST(rocblas, statuses_have_rocblas_names)
{
    assert_string_equal(rocblas_status_to_string(rocblas_status_success), "rocblas_status_success");
    assert_string_equal(rocblas_status_to_string(15), "rocblas_status_arch_mismatch");
    assert_string_equal(rocblas_status_to_string(16), "<undefined status value>");
    assert_string_equal(rocblas_status_to_string(-1), "<undefined status value>");
}

TEST(rocblas, trmm_outofplace_is_trmm)
{
    const double one = 1, *a = ON_DEVICE(double, 1, 2, 0, 3);
    double *b = ON_DEVICE(double, 1, 1), *c = ON_DEVICE(double, 0, 0);
    assert_rocblas(
        rocblas_dtrmm_outofplace(rocblas(), rocblas_side_left, LOWER, 2, 1, &one, a, 2, b, 2, c, 2), success);
    assert_device_holds(double, b, 1, 1);
    assert_device_holds(double, c, 1, 5);
}

static double complex below_the_blocks(int problem, int row, int column)
{
    return (row / BLOCK > column / BLOCK ? triangle_entry : nan_entry)(problem, row, column);
}

/* With trtri, as rocBLAS's users do it. */
static struct batch inverted_blocks(enum type type)
{
    const struct batch a = new_batch(type, ORDER, ORDER, triangle_entry);
    const struct batch inverses = new_batch(type, BLOCK, ORDER, nan_entry);
    for (int first = 0; first < ORDER; first += BLOCK) {
        struct call call = {.routine = TRTRI,
                            .type = type,
                            .layout = STRIDED,
                            .uplo = shoal_fill_lower,
                            .diag = shoal_diagonal_non_unit,
                            .n.value = first ? ORDER - first : BLOCK,
                            .batch_count = PROBLEMS};
        call.operands[0] = (struct operand){
            (char *)a.data + first * (ORDER + 1) * type_size(type), {.value = ORDER}, a.stride};
        call.operands[1] = (struct operand){
            (char *)inverses.data + first * BLOCK * type_size(type), {.value = BLOCK}, inverses.stride};
        assert_success(invoke(new_handle(), &call));
    }
    return inverses;
}

static void solve_in_each_layout(struct batch a, struct batch inverses, rocblas_side side)
{
    const int m = side == rocblas_side_left ? ORDER : COLUMNS, n = ORDER + COLUMNS - m;
    const void *one = scalar_of(a.type, 1, 0);
    const rocblas_datatype type = datatypes[a.type];
    rocblas_handle handle = rocblas();

    struct batch b = new_batch(a.type, m, n, dense_entry);
    assert_rocblas(rocblas_trsm_ex(handle, side, LOWER, m, n, one, a.data, ORDER, b.data, m, inverses.data,
                                   inverses.stride, type),
                   success);
    assert_solved(b, (shoal_side)side, 1);

    b = new_batch(a.type, m, n, dense_entry);
    assert_rocblas(rocblas_trsm_batched_ex(handle, side, LOWER, m, n, one, a.array, ORDER, b.array, m,
                                           PROBLEMS, inverses.array, inverses.stride, type),
                   success);
    assert_solved(b, (shoal_side)side, PROBLEMS);

    b = new_batch(a.type, m, n, dense_entry);
    assert_rocblas(rocblas_trsm_strided_batched_ex(handle, side, LOWER, m, n, one, a.data, ORDER, a.stride,
                                                   b.data, m, b.stride, PROBLEMS, inverses.data,
                                                   inverses.stride, inverses.stride, type),
                   success);
    assert_solved(b, (shoal_side)side, PROBLEMS);
}

TEST(rocblas, trsm_ex_uses_the_inverses_in_place_of_the_diagonal_blocks)
{
    for (enum type type = 0; type < STANDARD_TYPE_COUNT; type++) {
        const struct batch a = new_batch(type, ORDER, ORDER, below_the_blocks),
                           inverses = inverted_blocks(type);
        solve_in_each_layout(a, inverses, rocblas_side_left);
        solve_in_each_layout(a, inverses, rocblas_side_right);
    }
}

TEST(rocblas, trsm_ex_does_without_missing_or_short_inverses)
{
    const struct batch a = new_batch(TYPE_D, ORDER, ORDER, triangle_entry);
    catch_stderr();
    solve_in_each_layout(a, (struct batch){0}, rocblas_side_left);
    solve_in_each_layout(a, new_batch(TYPE_D, BLOCK, ORDER - 1, nan_entry), rocblas_side_right);
    assert_int_equal(occurrences(caught_stderr(), "trsm_ex ignores invA"), 1);
}

TEST(rocblas, trsm_ex_tests_the_type_before_the_handle)
{
    assert_rocblas(rocblas_trsm_ex(NULL, rocblas_side_left, LOWER, 1, 1, NULL, NULL, 1, NULL, 1, NULL, 0,
                                   rocblas_datatype_f16_r),
                   not_implemented);
    assert_rocblas(rocblas_trsm_ex(NULL, rocblas_side_left, LOWER, 1, 1, NULL, NULL, 1, NULL, 1, NULL, 0,
                                   rocblas_datatype_f32_r),
                   invalid_handle);
}
