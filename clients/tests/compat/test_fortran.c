/* What the netlib testers do not ask of the Fortran BLAS. */
#include <math.h>
#include <pthread.h>

#include "backend/cpu/controls.h"
#include "compat_support.h"

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *, const double *,
            const int *, const double *, const int *, const double *, double *, const int *);

#define INT(value) (&(int){value})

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
static struct product in_a_thread(struct product product)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, multiply, &product), 0);
    pthread_join(thread, NULL);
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
    pthread_t thread;
    set_variable("SHOAL_LAYER", "1");
    cpu_set_device_count(2);
    catch_stderr();
    assert_int_equal(pthread_create(&thread, NULL, multiply_on_two_devices, &p), 0);
    pthread_join(thread, NULL);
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
