/* <magma_v2.h> */
#include "backend/cpu/controls.h"
#include "magma_support.h"

#define LOWER MagmaLower, MagmaNoTrans, MagmaNonUnit
#define LEFT_LOWER MagmaLeft, LOWER

/* Runs DO(letter, LETTER) for the type. */
#define FOR_TYPE(type, DO)        \
    switch (type) {               \
    case TYPE_S: DO(s, S); break; \
    case TYPE_D: DO(d, D); break; \
    case TYPE_C: DO(c, C); break; \
    default: DO(z, Z);            \
    }

static const int blocks[] = {64, 64, 32, 128};

TEST(magma, each_init_has_one_finalize)
{
    assert_int_equal(magma_finalize(), MAGMA_ERR_NOT_INITIALIZED);
    assert_int_equal(magma_init(), MAGMA_SUCCESS);
    assert_int_equal(magma_init(), MAGMA_SUCCESS);
    assert_int_equal(magma_finalize(), MAGMA_SUCCESS);
    assert_int_equal(magma_finalize(), MAGMA_SUCCESS);
    assert_int_equal(magma_finalize(), MAGMA_ERR_NOT_INITIALIZED);
}

TEST(magma, a_borrowed_stream_outlives_its_queue)
{
    magma_queue_t owner = new_queue(), borrower;
    assert_non_null(magma_queue_get_cuda_stream(owner));
    magma_queue_create_from_cuda(0, magma_queue_get_cuda_stream(owner), NULL, NULL, &borrower);
    assert_ptr_equal(magma_queue_get_hip_stream(borrower), magma_queue_get_cuda_stream(owner));
    assert_int_equal(magma_queue_get_device(borrower), 0);
    magma_queue_destroy(borrower);
    assert_refused(0, magma_queue_sync, owner);

    catch_stderr();
    magma_queue_create(1000, &borrower);
    assert_contains(caught_stderr(), "magma_queue_create failed: shoal_set_device: device is 1000");
    assert_null(borrower);
}

TEST(magma, memory_and_copies)
{
    magma_queue_t queue = new_queue();
    double *device, *host, *pinned;
    assert_int_equal(magma_dmalloc(&device, SIZE_MAX / 8 + 2), MAGMA_ERR_DEVICE_ALLOC);
    assert_int_equal(magma_dmalloc(&device, 0), MAGMA_SUCCESS);
    assert_non_null(device);
    assert_int_equal(magma_free(device), MAGMA_SUCCESS);

    device = ON_DEVICE(double, 0, 0, 0, 0, 0);
    assert_int_equal(magma_dmalloc_cpu(&host, 2), MAGMA_SUCCESS);
    assert_int_equal(magma_dmalloc_pinned(&pinned, 1), MAGMA_SUCCESS);
    *pinned = 9;
    magma_dsetmatrix(2, 2, (double[]){1, 2, 3, 4}, 2, device, 3, queue);
    magma_setvector_async(1, sizeof *pinned, pinned, 1, device + 2, 1, queue);
    magma_dgetvector(2, device + 2, 2, host, 1, queue);
    assert_true(host[0] == 9 && host[1] == 4);
    assert_device_holds(double, device, 1, 2, 9, 3, 4);
    assert_int_equal(magma_free_cpu(host), MAGMA_SUCCESS);
    assert_int_equal(magma_free_pinned(pinned), MAGMA_SUCCESS);
}

TEST(magma, pointer_arrays_are_set_and_displaced)
{
    magma_queue_t queue = new_queue();
    float *base = new_batch(TYPE_S, 10, 10, dense_entry).data, **array = ON_DEVICE(float *, NULL, NULL, NULL);
    magma_sset_pointer(array, base, 10, 1, 2, 100, 2, queue);
    assert_device_holds(void *, array, base + 21, base + 121, NULL);
    magma_sdisplace_pointers(array, array, 10, 3, -1, 2, queue);
    assert_device_holds(void *, array, base + 14, base + 114, NULL);
}

TEST(magma, scalar_macros)
{
    const magmaDoubleComplex a = MAGMA_Z_MAKE(3, -4), b = MAGMA_Z_MAKE(0, 2);
    assert_true(MAGMA_Z_EQUAL(MAGMA_Z_MUL(a, b), MAGMA_Z_MAKE(8, 6)));
    assert_true(MAGMA_Z_EQUAL(MAGMA_Z_DIV(a, b), MAGMA_Z_MAKE(-2, -1.5)));
    assert_true(MAGMA_Z_EQUAL(MAGMA_Z_SUB(MAGMA_Z_CONJ(a), b), MAGMA_Z_MAKE(3, 2)));
    assert_true(MAGMA_Z_ABS(a) == 5 && MAGMA_Z_ABS1(a) == 7 && !MAGMA_Z_EQUAL(a, MAGMA_Z_CONJ(a)));
    assert_true(MAGMA_C_REAL(MAGMA_C_ADD(MAGMA_C_ONE, MAGMA_C_NEG_HALF)) == 0.5F);
    assert_true(MAGMA_D_MAKE(2, 9) == 2 && MAGMA_S_IMAG(MAGMA_S_HALF) == 0 &&
                MAGMA_D_ABS(MAGMA_D_NEG_ONE) == 1);
    assert_true(magma_ceildiv(65, 64) == 2 && magma_roundup(65, 64) == 128 && magma_roundup(0, 64) == 0);
}

TEST(magma, fixed_sizes_are_checked_as_magma_does)
{
    magma_queue_t q = new_queue();
    const magma_trans_t no = MagmaNoTrans;
    assert_refused(1, magmablas_dtrsm_batched, MagmaBothSides, LOWER, -1, 1, 1, NULL, 1, NULL, 1, 1, q);
    assert_refused(9, magmablas_dtrsm_batched, LEFT_LOWER, 0, 1, 1, NULL, 0, NULL, 1, 1, q);
    assert_refused(11, magmablas_strmm_batched, MagmaRight, LOWER, 2, 1, 1, NULL, 1, NULL, 1, 1, q);
    assert_refused(12, magmablas_strmm_batched, LEFT_LOWER, 1, 1, 1, NULL, 1, NULL, 1, -1, q);
    assert_refused(0, magmablas_dtrsm_inv_batched, LEFT_LOWER, 1, 1, 1, NULL, 1, NULL, 1, -1, q);
    assert_refused(0, magmablas_dgemv_batched, no, 0, 1, 1, NULL, 0, NULL, 1, 0, NULL, 1, 1, q);
    assert_refused(8, magmablas_dgemv_batched, no, 1, 1, 1, NULL, 1, NULL, 0, 0, NULL, 1, 1, q);
    assert_refused(13, magmablas_dgemm_batched, no, no, 2, 1, 1, 1, NULL, 2, NULL, 1, 0, NULL, 1, 1, q);
    assert_refused(5, magmablas_ctrtri_diag_batched, MagmaLower, MagmaUnit, 2, NULL, 1, NULL, 0, 1, q);
    assert_refused(5, magmablas_dtrsm_inv_outofplace_batched, LEFT_LOWER, 1, -1, 1, 1, NULL, 1, NULL, 1, NULL,
                   1, NULL, 0, NULL, NULL, NULL, NULL, 0, 1, q);
    assert_refused(19, magmablas_dtrsm_inv_work_batched, LEFT_LOWER, 1, 65, 1, 1, NULL, 65, NULL, 65, NULL,
                   65, NULL, 128 * 64 - 1, NULL, NULL, NULL, NULL, 0, 1, q);
}

TEST(magma, fixed_size_routines_compute)
{
    magma_queue_t q = new_queue();
    const struct batch a = new_batch(TYPE_Z, 9, 9, triangle_entry), b = new_batch(TYPE_Z, 9, 4, dense_entry);
    const struct batch x = new_batch(TYPE_Z, 9, 4, nan_entry);
    magma_zgemm_batched(MagmaNoTrans, MagmaNoTrans, 9, 4, 9, MAGMA_Z_ONE, a.array, 9, b.array, 9,
                        MAGMA_Z_ZERO, x.array, 9, PROBLEMS, q);
    magmablas_zgemv_batched(MagmaNoTrans, 9, 9, MAGMA_Z_HALF, a.array, 9, b.array, 1, MAGMA_Z_HALF, x.array,
                            1, PROBLEMS, q);
    magmablas_ztrsm_batched(LEFT_LOWER, 9, 4, MAGMA_Z_MAKE(0, 1), a.array, 9, x.array, 9, PROBLEMS, q);
    magmablas_ztrsm_inv_batched(LEFT_LOWER, 9, 4, MAGMA_Z_MAKE(0, -1), a.array, 9, x.array, 9, PROBLEMS, q);
    assert_solved(x, shoal_side_left, PROBLEMS);
    magmablas_ztrmm_batched(LEFT_LOWER, 9, 4, MAGMA_Z_ONE, a.array, 9, x.array, 9, 1, q);
    magma_ztrsm(LEFT_LOWER, 9, 4, MAGMA_Z_ONE, a.data, 9, x.data, 9, q);
    assert_solved(x, shoal_side_left, PROBLEMS);
}

TEST(magma, symmetric_and_strided_batches_compute)
{
    magma_queue_t q = new_queue();
    double *a = ON_DEVICE(double, 1, 2, 3, 4), *c = ON_DEVICE(double, 0, 0, 0, 0);
    double **as = ON_DEVICE(double *, a, a + 2), **cs = ON_DEVICE(double *, c, c + 2);
    magmablas_dsyrk_batched(MagmaLower, MagmaTrans, 1, 2, 1, (void *)as, 2, 0, cs, 1, 2, q);
    assert_device_holds(double, c, 5, 0, 25, 0);
    magma_zherk_batched(MagmaUpper, MagmaNoTrans, 1, 1, 2, (void *)as, 1, -1, (void *)cs, 1, 2, q);
    assert_device_holds(double, c, 5, 0, 25, 0);
    magmablas_dsymm_batched(MagmaRight, MagmaLower, 2, 1, 1, as, 1, as, 2, 1, cs, 2, 2, q);
    assert_device_holds(double, c, 6, 2, 34, 12);
    magmablas_dgemm_batched_strided(MagmaNoTrans, MagmaNoTrans, 2, 1, 1, -1, a, 2, 2, a, 1, 0, 1, c, 2, 2, 2,
                                    q);
    assert_device_holds(double, c, 5, 0, 31, 8);
    assert_refused(13, magmablas_dgemm_batched_strided, MagmaNoTrans, MagmaNoTrans, 2, 1, 1, 1, a, 2, 2, a, 1,
                   0, 1, c, 1, 2, 2, q);
    assert_refused(2, magmablas_zherk_batched, MagmaLower, MagmaTrans, 1, 1, 1, NULL, 1, 0, NULL, 1, 1, q);
}

TEST(magma, single_vectors_compute)
{
    magma_queue_t q = new_queue();
    double *x = ON_DEVICE(double, 3, -4), *y = ON_DEVICE(double, 1, 1);
    magma_daxpy(2, 2, x, 1, y, -1, q);
    assert_device_holds(double, y, -7, 7);
    assert_true(magma_dnrm2(2, x, 1, q) == 5 && magma_idamax(2, x, 1, q) == 2);
    assert_true(MAGMA_Z_EQUAL(magma_zdotc(1, (void *)x, 1, (void *)y, 1, q), MAGMA_Z_MAKE(-49, -7)));
    assert_true(magma_ddot(-1, NULL, 1, NULL, 1, q) == 0);
}

struct system {
    struct batch a, inverses, b, x;
};

static struct system new_system(enum type type, magma_side_t side)
{
    const int order = blocks[type] + 5, m = side == MagmaLeft ? order : 3, n = order + 3 - m;
    return (struct system){new_batch(type, order, order, triangle_entry),
                           new_batch(type, blocks[type], 2 * blocks[type], nan_entry),
                           new_batch(type, m, n, dense_entry), new_batch(type, m, n, nan_entry)};
}

#define SOLVE_ARGUMENTS(LETTER, flag)                                                               \
    side, LOWER, flag, s.b.rows, s.b.columns, MAGMA_##LETTER##_ONE, s.a.array, s.a.rows, s.b.array, \
        s.b.rows, s.x.array, s.x.rows, s.inverses.array, s.inverses.stride, NULL, NULL, NULL, NULL, \
        MagmaFalse, PROBLEMS, queue
#define INVERT_AND_SOLVE(letter, LETTER) \
    magmablas_##letter##trsm_inv_outofplace_batched(SOLVE_ARGUMENTS(LETTER, 1))
#define SOLVE_OVER_B(letter, LETTER) magmablas_##letter##trsm_inv_work_batched(SOLVE_ARGUMENTS(LETTER, 0))
#define INVERT(letter, LETTER)                                                                      \
    magmablas_##letter##trtri_diag_batched(MagmaLower, MagmaNonUnit, s.a.rows, s.a.array, s.a.rows, \
                                           s.inverses.array, MagmaTrue, PROBLEMS, queue)

static double complex below_32(int problem, int row, int column)
{
    return (row / 32 > column / 32 ? triangle_entry : nan_entry)(problem, row, column);
}

TEST(magma, inverses_are_made_once_and_then_reused)
{
    magma_queue_t queue = new_queue();
    for (enum type type = 0; type < STANDARD_TYPE_COUNT; type++)
        for (magma_side_t side = MagmaLeft; side <= MagmaRight; side++) {
            struct system s = new_system(type, side);
            FOR_TYPE(type, INVERT_AND_SOLVE)
            assert_solved(s.x, (shoal_side)side, PROBLEMS);
            assert_batch_is(s.b, dense_entry);

            s.a = new_batch(type, s.a.rows, s.a.rows, below_32);
            s.x = new_batch(type, s.x.rows, s.x.columns, nan_entry);
            FOR_TYPE(type, SOLVE_OVER_B)
            assert_solved(s.x, (shoal_side)side, PROBLEMS);
            assert_solved(s.b, (shoal_side)side, PROBLEMS);
        }
}

TEST(magma, reset_blocks_are_whole_matrices_of_magmas_order)
{
    magma_queue_t queue = new_queue();
    for (enum type type = 0; type < STANDARD_TYPE_COUNT; type++) {
        const struct system s = new_system(type, MagmaLeft);
        FOR_TYPE(type, INVERT)
        const double complex *inverses = read_batch(s.inverses), *a = read_batch(s.a);
        const int order = blocks[type];
        for (int i = 0; i < PROBLEMS * s.inverses.stride; i++) {
            const int row = i % order, column = i / order % order, block = i / order / order % 2;
            const bool is_used = row >= column && block * order + row < s.a.rows;
            if (!is_used) assert_true(inverses[i] == 0);
            if (is_used && row == column)
                assert_true(cabs(inverses[i] * a[i / s.inverses.stride * s.a.stride] - 1) < 1e-6);
        }
    }
}

/* Three problems of orders 1, 0 and 2, with one column each. */
struct ragged {
    double **a, **b, **c;
    int *m, *n, *ld, *ones;
    double *b_data, *c_data;
};

static struct ragged new_ragged(void)
{
    double *a = ON_DEVICE(double, 2, 1, 2, 0, 4), *b = ON_DEVICE(double, 6, 1, 6),
           *c = ON_DEVICE(double, 1, 1, 1);
    return (struct ragged){ON_DEVICE(double *, a, NULL, a + 1),
                           ON_DEVICE(double *, b, NULL, b + 1),
                           ON_DEVICE(double *, c, NULL, c + 1),
                           ON_DEVICE(int, 1, 0, 2, 99),
                           ON_DEVICE(int, 1, 1, 1, 99),
                           ON_DEVICE(int, 1, 1, 2, 99),
                           ON_DEVICE(int, 1, 1, 1, 99),
                           b,
                           c};
}

#define TRIANGULAR_ARGUMENTS r.m, r.n, 1, r.a, r.ld, r.b, r.ld, 3, queue
#define GEMV_ARGUMENTS MagmaNoTrans, r.m, r.m, 1, r.a, r.ld, r.b, r.ones, 1, r.c, r.ones, 3
#define GEMM_ARGUMENTS \
    MagmaNoTrans, MagmaNoTrans, r.m, r.n, r.m, 1, (void *)r.a, r.ld, (void *)r.b, r.ld, 1, r.c, r.ld, 3

TEST(magma, every_variable_size_form_computes)
{
    magma_queue_t queue = new_queue();
    const struct ragged r = new_ragged();
    magmablas_dtrsm_vbatched(LEFT_LOWER, TRIANGULAR_ARGUMENTS);
    assert_device_holds(double, r.b_data, 3, 1, 1);
    magmablas_dtrmm_vbatched_max(LEFT_LOWER, 2, 1, TRIANGULAR_ARGUMENTS);
    assert_device_holds(double, r.b_data, 6, 1, 6);
    magmablas_dtrmm_vbatched_nocheck(LEFT_LOWER, TRIANGULAR_ARGUMENTS);
    assert_device_holds(double, r.b_data, 12, 1, 26);
    magmablas_dtrsm_vbatched_max_nocheck(LEFT_LOWER, 2, 1, TRIANGULAR_ARGUMENTS);
    assert_device_holds(double, r.b_data, 6, 1, 6);

    magmablas_dgemv_vbatched(GEMV_ARGUMENTS, queue);
    magmablas_dgemv_vbatched_nocheck(GEMV_ARGUMENTS, queue);
    magmablas_dgemv_vbatched_max(GEMV_ARGUMENTS, 2, 2, queue);
    magmablas_dgemv_vbatched_max_nocheck(GEMV_ARGUMENTS, 2, 2, queue);
    magmablas_dgemm_vbatched(GEMM_ARGUMENTS, queue);
    magmablas_dgemm_vbatched_nocheck(GEMM_ARGUMENTS, queue);
    magmablas_dgemm_vbatched_max(GEMM_ARGUMENTS, 2, 1, 2, queue);
    magmablas_dgemm_vbatched_max_nocheck(GEMM_ARGUMENTS, 2, 1, 2, queue);
    assert_device_holds(double, r.c_data, 1 + 8 * 12, 1 + 8 * 1, 1 + 8 * 26);
}

TEST(magma, the_maxima_of_the_symmetric_forms_follow_the_count)
{
    magma_queue_t queue = new_queue();
    const struct ragged r = new_ragged();
    magmablas_dsymv_vbatched_max(MagmaLower, r.m, 1, r.a, r.ld, r.b, r.ones, 0, r.c, r.ones, 3, 2, queue);
    assert_device_holds(double, r.c_data, 12, 13, 26);
    magmablas_dsymm_vbatched_max_nocheck(MagmaLeft, MagmaUpper, r.m, r.n, 1, r.a, r.ld, r.b, r.ld, 1, r.c,
                                         r.ld, 3, 2, 1, queue);
    assert_device_holds(double, r.c_data, 24, 14, 50);
    magmablas_dtrsm_inv_vbatched_max(LEFT_LOWER, r.m, r.n, 1, r.a, r.ld, r.b, r.ld, 3, 2, 1, queue);
    assert_device_holds(double, r.b_data, 3, 1, 1);

    magmablas_dsyrk_vbatched_max(MagmaLower, MagmaNoTrans, r.m, r.n, 1, (void *)r.b, r.ld, 0, r.a, r.ld, 3, 2,
                                 1, queue);
    magmablas_dsyr2k_vbatched(MagmaUpper, MagmaNoTrans, r.m, r.n, 1, (void *)r.b, r.ld, (void *)r.b, r.ld, 1,
                              r.a, r.ld, 3, queue);
    magmablas_dgemv_vbatched(MagmaNoTrans, r.m, r.m, 1, r.a, r.ld, r.b, r.ones, 0, r.c, r.ones, 3, queue);
    assert_device_holds(double, r.c_data, 81, 5, 4);
}

TEST(magma, only_the_checking_forms_write_the_spare_entry)
{
    magma_queue_t queue = new_queue();
    const struct ragged r = new_ragged();
    magmablas_dtrmm_vbatched_max_nocheck(LEFT_LOWER, 2, 1, TRIANGULAR_ARGUMENTS);
    assert_device_holds(int, r.m, 1, 0, 2, 99);
    magmablas_dtrmm_vbatched_max(LEFT_LOWER, 2, 1, TRIANGULAR_ARGUMENTS);
    assert_device_holds(int, r.m, 1, 0, 2, 0);
    magmablas_dtrmm_vbatched(LEFT_LOWER, TRIANGULAR_ARGUMENTS);
    assert_device_holds(int, r.m, 1, 0, 2, 2);
    assert_device_holds(int, r.n, 1, 1, 1, 1);
    assert_device_holds(int, r.ld, 1, 1, 2, 0);
}

TEST(magma, the_lowest_parameter_of_any_problem_cancels_the_call)
{
    magma_queue_t queue = new_queue();
    struct ragged r = new_ragged();
    r.ld = ON_DEVICE(int, 1, 0, 2, 99); /* too short even for an empty triangle */
    assert_refused(0, magmablas_dgemv_vbatched, GEMV_ARGUMENTS, queue);
    assert_refused(9, magmablas_dtrsm_vbatched, LEFT_LOWER, TRIANGULAR_ARGUMENTS);
    assert_device_holds(int, r.ld, 1, 0, 2, -1);
    r.n = ON_DEVICE(int, 1, 1, -1, 99);
    assert_refused(6, magmablas_dtrmm_vbatched_max, LEFT_LOWER, 2, 1, TRIANGULAR_ARGUMENTS);
    assert_refused(4, magmablas_dgemm_vbatched, GEMM_ARGUMENTS, queue);
    r.ones = ON_DEVICE(int, 1, 0, 1, 99);
    assert_refused(8, magmablas_dgemv_vbatched_max, GEMV_ARGUMENTS, 2, 2, queue);
    assert_refused(12, magmablas_dtrsm_vbatched, LEFT_LOWER, NULL, NULL, 1, NULL, NULL, NULL, NULL, -1,
                   queue);
    assert_device_holds(double, r.b_data, 6, 1, 6);
    assert_device_holds(double, r.c_data, 13, 2, 27);
}

TEST(magma, a_bad_unchecked_size_shows_at_the_next_wait)
{
    magma_queue_t queue = new_queue();
    struct ragged r = new_ragged();
    r.n = ON_DEVICE(int, 1, 1, -1, 99);
    assert_refused(0, magmablas_dtrsm_vbatched_nocheck, LEFT_LOWER, TRIANGULAR_ARGUMENTS);
    catch_stderr();
    magma_queue_sync(queue);
    assert_contains(caught_stderr(), "n[2] = -1");
    assert_device_holds(double, r.b_data, 6, 1, 6);
}

#ifdef SHOAL_BACKEND_CPU
TEST(magma, the_unchecked_forms_never_wait)
{
    magma_queue_t queue = new_queue();
    const struct ragged r = new_ragged();
    const long waits = cpu_wait_count();
    magmablas_dtrsm_vbatched_nocheck(LEFT_LOWER, TRIANGULAR_ARGUMENTS);
    magmablas_dtrmm_vbatched_max_nocheck(LEFT_LOWER, 2, 1, TRIANGULAR_ARGUMENTS);
    magmablas_dgemv_vbatched_nocheck(GEMV_ARGUMENTS, queue);
    magmablas_dgemm_vbatched_max_nocheck(GEMM_ARGUMENTS, 2, 1, 2, queue);
    assert_int_equal(cpu_wait_count(), waits);
}
#endif
