/* lacpy and laset for variable sizes. */
#include "kernels/abi/set_matrices.h"

#include "api/handle.h"

static struct view view_of(const void *pointers, const shoal_int ld[])
{
    return (struct view){.base = (void *)pointers, .ld.each = ld, .indirect = true};
}

static shoal_status check_options(shoal_handle handle, const char *function, shoal_fill uplo, shoal_int count)
{
    TRY(check_handle(handle, function));
    if (uplo < shoal_fill_upper || uplo > shoal_fill_full)
        return fail(shoal_status_invalid_value,
                    "%s: uplo is %d, and must be shoal_fill_upper, _lower or _full", function, uplo);
    if (count >= 0) return shoal_status_success;
    return fail(shoal_status_invalid_size, "%s: batch_count is %d, and must be at least 0", function, count);
}

static shoal_status set_matrices(shoal_handle handle, const char *function, enum type type, shoal_fill uplo,
                                 struct matrix_setting setting)
{
    TRY(check_pointer(setting.m, function, "m"));
    TRY(check_pointer(setting.n, function, "n"));
    setting.sets_lower = uplo != shoal_fill_upper;
    setting.sets_upper = uplo != shoal_fill_lower;
    const struct planner *planner = handle->queue.planner;
    const int blocks = full_grid(planner, &planner->kernels[find_kernel(OP_UTILITY, type, "set_matrices")]);
    const int teams = (int)((setting.count - 1) / PROBLEMS_PER_TEAM + 1);
    setting.blocks_per_team = teams < blocks ? blocks / teams : 1;
    return launch_helper(handle, "set_matrices", type, (int64_t)teams * setting.blocks_per_team, &setting);
}

static shoal_status lacpy(shoal_handle handle, const char *function, enum type type, shoal_fill uplo,
                          const shoal_int m[], const shoal_int n[], struct view a, struct view b,
                          shoal_int count)
{
    TRY(check_options(handle, function, uplo, count));
    if (count == 0) return shoal_status_success;
    TRY(check_pointer(a.base, function, "A"));
    TRY(check_pointer(a.ld.each, function, "lda"));
    TRY(check_pointer(b.base, function, "B"));
    TRY(check_pointer(b.ld.each, function, "ldb"));
    return set_matrices(handle, function, type, uplo,
                        (struct matrix_setting){count, m, n, .from = a, .to = b});
}

static shoal_status laset(shoal_handle handle, const char *function, enum type type, shoal_fill uplo,
                          const shoal_int m[], const shoal_int n[], const void *alpha, const void *beta,
                          struct view a, shoal_int count)
{
    TRY(check_options(handle, function, uplo, count));
    if (count == 0) return shoal_status_success;
    TRY(check_pointer(alpha, function, "alpha"));
    TRY(check_pointer(beta, function, "beta"));
    TRY(check_pointer(a.base, function, "A"));
    TRY(check_pointer(a.ld.each, function, "lda"));
    const struct queue *queue = &handle->queue;
    return set_matrices(
        handle, function, type, uplo,
        (struct matrix_setting){count, m, n, .to = a,
                                .off_diagonal = scalar_argument(queue, alpha, type, queue->alpha_stride),
                                .diagonal = scalar_argument(queue, beta, type, queue->beta_stride)});
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `element` is a type */
#define DEFINE_FOR_TYPE(letter, type, element)                                                             \
    shoal_status shoal_##letter##lacpy_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[], \
                                                const shoal_int n[], const element *const A[],             \
                                                const shoal_int lda[], element *const B[],                 \
                                                const shoal_int ldb[], shoal_int batch_count)              \
    {                                                                                                      \
        return lacpy(handle, __func__, type, uplo, m, n, view_of(A, lda), view_of(B, ldb), batch_count);   \
    }                                                                                                      \
    shoal_status shoal_##letter##laset_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[], \
                                                const shoal_int n[], const element *alpha,                 \
                                                const element *beta, element *const A[],                   \
                                                const shoal_int lda[], shoal_int batch_count)              \
    {                                                                                                      \
        return laset(handle, __func__, type, uplo, m, n, alpha, beta, view_of(A, lda), batch_count);       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_FOR_TYPE(s, TYPE_S, float)
DEFINE_FOR_TYPE(d, TYPE_D, double)
DEFINE_FOR_TYPE(c, TYPE_C, shoal_float_complex)
DEFINE_FOR_TYPE(z, TYPE_Z, shoal_double_complex)
