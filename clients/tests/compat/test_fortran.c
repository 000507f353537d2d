/* What the netlib testers do not ask of the Fortran BLAS. */
#include <math.h>
#include <pthread.h>
#include <sys/mman.h>

#include "backend/cpu/controls.h"
#include "compat_support.h"

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *, const double *,
            const int *, const double *, const int *, const double *, double *, const int *);
void dsyrk_(const char *, const char *, const int *, const int *, const double *, const double *, const int *,
            const double *, double *, const int *);
void daxpy_(const int *, const double *, const double *, const int *, double *, const int *);
void dswap_(const int *, double *, const int *, double *, const int *);
void zdrot_(const int *, void *, const int *, void *, const int *, const double *, const double *);
void zrotg_(void *, const void *, double *, void *);
void dgetri_(const int *, double *, const int *, const int *, double *, const int *, int *);
double dnrm2_(const int *, const double *, const int *);
double dsdot_(const int *, const float *, const int *, const float *, const int *);
float sdsdot_(const int *, const float *, const float *, const int *, const float *, const int *);
double dcabs1_(const void *);
int lsame_(const char *, const char *);
void xerbla_array_(const char *, const int *, const int *);

#define INT(value) (&(int){value})
#define DOUBLE(value) (&(double){value})

struct product {
    double alpha, beta;
    const double *a;
    int ldc;
    double c[3];
};

/* C = alpha A A + beta C, where A is 1 x 1 on the left and 1 x 2 on the right. */
static void *multiply(void *argument)
{
    struct product *p = argument;
    dgemm_("N", "n", INT(1), INT(2), INT(1), &p->alpha, p->a, INT(1), p->a, INT(1), &p->beta, p->c, &p->ldc);
    return NULL;
}

/* A thread keeps its handle until it ends. */
static void run_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, body, argument), 0);
    pthread_join(thread, NULL);
}

static struct product in_a_thread(struct product product)
{
    run_thread(multiply, &product);
    return product;
}

static const double a[] = {2, 3};

TEST(fortran, what_is_not_needed_is_not_read)
{
    struct product p = in_a_thread((struct product){1, 0, a, 2, {NAN, 7, NAN}});
    assert_memory_equal(p.c, ((double[]){4, 7, 6}), sizeof p.c);
    p = in_a_thread((struct product){0, 2, NULL, 2, {1, 7, 3}});
    assert_memory_equal(p.c, ((double[]){2, 7, 6}), sizeof p.c);
}

TEST(fortran, our_own_xerbla_prints_and_returns)
{
    catch_output(STDOUT_FILENO);
    const struct product p = in_a_thread((struct product){1, 0, a, 0, {1, 2, 3}});
    assert_string_equal(caught_output(), " ** On entry to DGEMM  parameter number 13 had an illegal value\n");
    assert_memory_equal(p.c, ((double[]){1, 2, 3}), sizeof p.c);
}

TEST(fortran, threads_compute_side_by_side)
{
    pthread_t threads[4];
    struct product products[COUNT_OF(threads)];
    for (int i = 0; i < COUNT_OF(threads); i++) {
        products[i] = (struct product){i + 1, 0, a, 1, {0}};
        assert_int_equal(pthread_create(&threads[i], NULL, multiply, &products[i]), 0);
    }
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < COUNT_OF(threads); i++)
        assert_true(products[i].c[0] == 4 * (i + 1) && products[i].c[1] == 6 * (i + 1));
}

static void *use_odd_increments(void *results)
{
    double *r = results, x[] = {1, 2, 3}, y = 10;
    r[0] = dnrm2_(INT(2), (double[]){3, 0, 4}, INT(-2));
    r[1] = dnrm2_(INT(4), x + 2, INT(0));
    daxpy_(INT(3), DOUBLE(2), x, INT(1), &y, INT(0));
    dswap_(INT(3), x, INT(-1), &y, INT(0));
    daxpy_(INT(3), DOUBLE(1), &y, INT(0), x, INT(1));
    r[2] = x[0], r[3] = x[1], r[4] = x[2], r[5] = y;
    return NULL;
}

TEST(fortran, level_1_takes_any_increment_as_the_reference_loops_do)
{
    double results[6];
    run_thread(use_odd_increments, results);
    assert_memory_equal(results, ((double[]){5, 6, 3, 4, 23, 1}), sizeof results);
}

static void *sum_in_double_precision(void *results)
{
    const float x[] = {0x1p30F, 1, -0x1p30F}, y[] = {1, 9, 3, 9, 1};
    ((double *)results)[0] = dsdot_(INT(3), x, INT(1), y, INT(-2));
    ((double *)results)[1] = sdsdot_(INT(2), x + 2, x, INT(1), y, INT(2));
    ((double *)results)[2] = sdsdot_(INT(0), y + 1, NULL, INT(1), NULL, INT(1));
    return NULL;
}

TEST(fortran, dsdot_keeps_what_a_float_would_lose)
{
    double results[3];
    run_thread(sum_in_double_precision, results);
    assert_memory_equal(results, ((double[]){3, 3, 9}), sizeof results);
}

static void *rotate(void *numbers)
{
    static const double b[] = {0, 4};
    double *x = numbers;
    zrotg_(x, b, x + 2, x + 3);
    zdrot_(INT(1), x, INT(1), x + 5, INT(1), DOUBLE(1), DOUBLE(2));
    return NULL;
}

TEST(fortran, complex_rotations)
{
    double x[] = {3, 0, NAN, NAN, NAN, 1, 1};
    run_thread(rotate, x);
    assert_true(x[0] == 7 && x[1] == 2 && x[2] == 0.6 && x[3] == 0 && x[4] == -0.8 && x[5] == -9 &&
                x[6] == 1);
}

TEST(fortran, the_helpers)
{
    assert_true(lsame_("l", "Lower") && !lsame_("L", "U") && dcabs1_((double[]){-1, 2}) == 3);
    catch_output(STDOUT_FILENO);
    xerbla_array_("DGEMM and more", INT(5), INT(3));
    assert_contains(caught_output(), "to DGEMM parameter number  3");
}

TEST(fortran, getri_answers_a_workspace_query_and_refuses_a_short_one)
{
    double work = 0;
    int info = 7;
    dgetri_(INT(5), NULL, INT(5), NULL, &work, INT(-1), &info);
    assert_true(work == 5 && info == 0);
    catch_output(STDOUT_FILENO);
    dgetri_(INT(5), NULL, INT(5), NULL, &work, INT(4), &info);
    assert_contains(caught_output(), "DGETRI parameter number  6");
    assert_int_equal(info, -6);
}

enum { ORDER = 150 }; /* it spans several panels */

struct update {
    const char *uplo;
    double x[ORDER], *c;
    int ldc;
};

static void *update(void *argument)
{
    struct update *u = argument;
    dsyrk_(u->uplo, "N", INT(ORDER), INT(1), DOUBLE(1), u->x, INT(ORDER), DOUBLE(0), u->c, &u->ldc);
    return NULL;
}

TEST(fortran, the_other_triangle_is_never_stored_to)
{
    const int page = (int)(sysconf(_SC_PAGESIZE) / sizeof(double));
    const size_t bytes = (size_t)(ORDER + 1) * 2 * page * sizeof(double);
    for (int is_lower = 0; is_lower < 2; is_lower++) {
        /* Each diagonal element borders on a read-only page, which holds the rest of its column. */
        double *pages = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        assert_true(pages != MAP_FAILED);
        struct update u = {is_lower ? "L" : "U", .c = pages + page - !is_lower, .ldc = 2 * page - 1};
        for (int j = 0; j < ORDER; j++) {
            u.x[j] = j + 1;
            assert_int_equal(
                mprotect(pages + (2 * j + is_lower) * page, page * sizeof(double), PROT_READ | PROT_WRITE),
                0);
        }
        run_thread(update, &u);
        for (int j = 0; j < ORDER; j++)
            for (int i = is_lower ? j : 0; i < (is_lower ? ORDER : j + 1); i++)
                assert_true(u.c[i + j * u.ldc] == (i + 1) * (j + 1));
        munmap(pages, bytes);
    }
}

#ifdef SHOAL_BACKEND_CPU
static void *multiply_on_two_devices(void *product)
{
    for (int call = 0; call < 4; call++) {
        shoal_set_device(call / 2);
        multiply(product);
    }
    return NULL;
}

TEST(fortran, a_thread_follows_its_current_device)
{
    struct product p = {1, 1, a, 1, {0}};
    set_variable("SHOAL_LAYER", "1");
    cpu_set_device_count(2);
    catch_stderr();
    run_thread(multiply_on_two_devices, &p);
    const char *trace = caught_stderr();
    cpu_set_device_count(1);
    assert_int_equal(occurrences(trace, "shoal_create_handle"), 2);
    assert_int_equal(occurrences(trace, "shoal_destroy_handle"), 2);
    assert_true(p.c[0] == 16 && p.c[1] == 24);
}

TEST(fortran, with_no_other_blas_any_fault_gives_a_message_and_nan_and_leaks_nothing)
{
    set_variable("SHOAL_CPU_DEVICE", "gfx1030"); /* on which nothing outlives the last handle */
    const long alive = cpu_live_allocations();
    for (enum cpu_action action = 0; action < CPU_ACTION_COUNT; action++)
        for (long n = 1;; n++) {
            cpu_fail(action, n);
            catch_stderr();
            const struct product p = in_a_thread((struct product){1, 1, a, 2, {1, 7, 1}});
            const char *message = caught_stderr();
            const bool spared = cpu_failure_is_pending(action);
            cpu_fail(action, 0);
            assert_int_equal(cpu_live_allocations(), alive);
            assert_true(p.c[1] == 7);
            if (spared) {
                assert_true(n > 1 && p.c[0] == 5 && p.c[2] == 7);
                break;
            }
            assert_contains(message, "dgemm_ failed");
            assert_true(isnan(p.c[0]) && isnan(p.c[2]));
        }
}
#endif
