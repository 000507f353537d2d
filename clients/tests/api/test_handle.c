/* Handles, their settings, errors and the version. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "backend/cpu/controls.h"
#include "harness/harness.h"
#include "harness/process.h"
#include "harness/sample_calls.h"

struct settings {
    void *stream;
    shoal_pointer_mode pointer_mode;
    shoal_atomics_mode atomics_mode;
    shoal_size_check size_check;
    shoal_math_mode math_mode;
    shoal_performance_metric metric;
    shoal_stride alpha_stride, beta_stride;
};

static void assert_settings(shoal_handle handle, struct settings expected)
{
    struct settings got;
    memset(&got, 0xff, sizeof got);
    assert_success(shoal_get_stream(handle, &got.stream));
    assert_success(shoal_get_pointer_mode(handle, &got.pointer_mode));
    assert_success(shoal_get_atomics_mode(handle, &got.atomics_mode));
    assert_success(shoal_get_size_check(handle, &got.size_check));
    assert_success(shoal_get_batch_alpha_stride(handle, &got.alpha_stride));
    assert_success(shoal_get_batch_beta_stride(handle, &got.beta_stride));
    assert_success(shoal_get_math_mode(handle, &got.math_mode));
    assert_success(shoal_get_performance_metric(handle, &got.metric));
    assert_ptr_equal(got.stream, expected.stream);
    assert_int_equal(got.math_mode, expected.math_mode);
    assert_int_equal(got.metric, expected.metric);
    assert_int_equal(got.pointer_mode, expected.pointer_mode);
    assert_int_equal(got.atomics_mode, expected.atomics_mode);
    assert_int_equal(got.size_check, expected.size_check);
    assert_int_equal(got.alpha_stride, expected.alpha_stride);
    assert_int_equal(got.beta_stride, expected.beta_stride);
}

TEST(handle, keeps_each_setting_and_shares_none)
{
    shoal_handle handle = new_handle(), other = new_handle();
    struct settings now = {0};
    assert_settings(handle, now);
    assert_success(shoal_create_stream(&now.stream));
    assert_success(shoal_set_stream(handle, now.stream));
    assert_settings(handle, now);
    assert_success(shoal_set_pointer_mode(handle, now.pointer_mode = shoal_pointer_mode_device));
    assert_settings(handle, now);
    assert_success(shoal_set_atomics_mode(handle, now.atomics_mode = shoal_atomics_allowed));
    assert_settings(handle, now);
    assert_success(shoal_set_size_check(handle, now.size_check = shoal_size_check_deferred));
    assert_success(shoal_set_math_mode(handle, now.math_mode = shoal_xf32_xdl_math_op));
    assert_success(shoal_set_performance_metric(handle, now.metric = shoal_cu_efficiency_performance_metric));
    assert_success(shoal_set_batch_alpha_stride(handle, now.alpha_stride = INT64_C(1) << 40));
    assert_success(shoal_set_batch_beta_stride(handle, now.beta_stride = 3));
    assert_settings(handle, now);
    assert_settings(other, (struct settings){0});
    assert_success(shoal_destroy_stream(now.stream));
}

/* Each with a null output or a mode that does not exist. */
static void assert_misuse(shoal_handle handle, shoal_status of_getters, shoal_status of_setters)
{
    assert_status(shoal_get_stream(handle, NULL), of_getters);
    assert_status(shoal_get_pointer_mode(handle, NULL), of_getters);
    assert_status(shoal_get_atomics_mode(handle, NULL), of_getters);
    assert_status(shoal_get_size_check(handle, NULL), of_getters);
    assert_status(shoal_get_batch_alpha_stride(handle, NULL), of_getters);
    assert_status(shoal_get_batch_beta_stride(handle, NULL), of_getters);
    assert_status(shoal_get_device_memory_size(handle, NULL), of_getters);
    assert_status(shoal_set_pointer_mode(handle, 2), of_setters);
    assert_status(shoal_set_atomics_mode(handle, -1), of_setters);
    assert_status(shoal_get_math_mode(handle, NULL), of_getters);
    assert_status(shoal_get_performance_metric(handle, NULL), of_getters);
    assert_status(shoal_set_math_mode(handle, 2), of_setters);
    assert_status(shoal_set_performance_metric(handle, 3), of_setters);
    assert_status(shoal_set_size_check(handle, 2), of_setters);
}

TEST(handle, a_pointer_tells_its_mode)
{
    double host[2] = {0};
    assert_int_equal(shoal_pointer_to_mode(host), shoal_pointer_mode_host);
    assert_int_equal(shoal_pointer_to_mode(NULL), shoal_pointer_mode_host);
    assert_int_equal(shoal_pointer_to_mode((double *)on_device(host, sizeof host) + 1),
                     shoal_pointer_mode_device);
}

TEST(handle, refuses_null_outputs_and_unknown_modes)
{
    shoal_handle handle = new_handle();
    assert_misuse(handle, shoal_status_invalid_pointer, shoal_status_invalid_value);
    assert_string_equal(shoal_last_error(), "shoal_set_size_check: mode is 2, and must be 0 or 1");
    assert_settings(handle, (struct settings){0});
    assert_status(shoal_create_handle(NULL), shoal_status_invalid_handle);
}

TEST(handle, a_null_or_foreign_one_is_refused_before_anything_else)
{
    static uint64_t foreign[1];
    void *const handles[] = {NULL, foreign};
    const shoal_status invalid = shoal_status_invalid_handle;
    for (int i = 0; i < COUNT_OF(handles); i++) {
        shoal_handle handle = handles[i];
        assert_misuse(handle, invalid, invalid);
        assert_status(shoal_destroy_handle(handle), invalid);
        assert_status(shoal_set_stream(handle, NULL), invalid);
        assert_status(shoal_set_batch_alpha_stride(handle, 1), invalid);
        assert_status(shoal_set_batch_beta_stride(handle, 1), invalid);
        assert_status(shoal_get_size_error(handle), invalid);
        assert_status(shoal_start_device_memory_size_query(handle), invalid);
        assert_status(shoal_stop_device_memory_size_query(handle, NULL), invalid);
        assert_status(shoal_set_workspace(handle, NULL, 0), invalid);
        assert_status(shoal_set_device_memory_size(handle, 0), invalid);
        assert_status(shoal_synchronize(handle), invalid);
        assert_status(shoal_fill_pointer_array(handle, NULL, NULL, 0, 0, -1), invalid);
        assert_false(shoal_is_device_memory_size_query(handle));
        assert_false(shoal_is_managing_device_memory(handle));
        assert_false(shoal_is_user_managing_device_memory(handle));
    }
}

static shoal_atomics_mode first_atomics_mode(const char *prefix)
{
    shoal_handle handle;
    shoal_atomics_mode mode;
    assert_success(shoal_create_handle_with_env_prefix(&handle, prefix));
    assert_success(shoal_get_atomics_mode(handle, &mode));
    assert_success(shoal_destroy_handle(handle));
    return mode;
}

TEST(handle, reads_a_wrappers_variables_where_ours_are_unset)
{
    set_variable("ROCBLAS_DEFAULT_ATOMICS_MODE", "1");
    assert_int_equal(first_atomics_mode(NULL), shoal_atomics_not_allowed);
    assert_int_equal(first_atomics_mode("ROCBLAS_"), shoal_atomics_allowed);
    set_variable("SHOAL_DEFAULT_ATOMICS_MODE", "0");
    assert_int_equal(first_atomics_mode("ROCBLAS_"), shoal_atomics_not_allowed);
    set_variable("SHOAL_DEFAULT_ATOMICS_MODE", "");
    assert_int_equal(first_atomics_mode("ROCBLAS_"), shoal_atomics_allowed);
}

TEST(handle, names_a_variable_that_is_not_a_number)
{
    set_variable("SHOAL_LAYER", "trace");
    catch_stderr();
    new_handle();
    assert_contains(caught_stderr(), "ignoring SHOAL_LAYER=trace");
}

static void *fail_elsewhere(void *was_clear)
{
    *(bool *)was_clear = !*shoal_last_error();
    shoal_get_device(NULL);
    return NULL;
}

TEST(handle, the_last_error_is_the_threads_own_and_outlives_a_success)
{
    assert_status(shoal_get_version_string_size(NULL), shoal_status_invalid_pointer);
    pthread_t thread;
    bool was_clear = false;
    assert_int_equal(pthread_create(&thread, NULL, fail_elsewhere, &was_clear), 0);
    pthread_join(thread, NULL);
    shoal_initialize();
    new_handle();
    assert_true(was_clear);
    assert_string_equal(shoal_last_error(), "shoal_get_version_string_size: size is null");
}

TEST(handle, every_status_has_a_name)
{
    for (int status = 0; status <= 15; status++)
        assert_contains(shoal_status_to_string(status), "shoal_status_");
    assert_string_equal(shoal_status_to_string(11), "shoal_status_invalid_value");
    assert_string_equal(shoal_status_to_string(16), "<undefined status value>");
}

TEST(handle, the_version_is_the_headers)
{
    char expected[32], version[32];
    size_t size;
    snprintf(expected, sizeof expected, "%d.%d.%d.0", SHOAL_VERSION_MAJOR, SHOAL_VERSION_MINOR,
             SHOAL_VERSION_PATCH);
    assert_success(shoal_get_version_string_size(&size));
    assert_int_equal(size, strlen(expected) + 1);
    assert_status(shoal_get_version_string(NULL, size), shoal_status_invalid_pointer);
    assert_status(shoal_get_version_string(version, size - 1), shoal_status_invalid_size);
    assert_success(shoal_get_version_string(version, size));
    assert_string_equal(version, expected);
}

#ifdef SHOAL_BACKEND_CPU
static void return_to_one_device(void *unused)
{
    (void)unused;
    shoal_set_device(0);
    cpu_set_device_count(1);
}

/* The cpu back end fails the use of a stream, an event or a kernel while another device is current. */
TEST(handle, works_on_its_own_device_and_leaves_the_current_one)
{
    cpu_set_device_count(2);
    defer(return_to_one_device, NULL);
    set_variable("SHOAL_CHECK_NUMERICS", "4");
    const struct sample sample = sample_of(TRSM, TYPE_D, VBATCHED);
    shoal_handle handle;
    void *stream;
    int current;
    assert_success(shoal_create_handle(&handle));
    assert_success(shoal_create_stream(&stream));

    assert_success(shoal_set_device(1));
    assert_success(shoal_set_stream(handle, stream));
    assert_success(shoal_set_device_memory_size(handle, 64));
    assert_success(shoal_fill_pointer_array(handle, sample.call.operands[1].data, sample.memory[1],
                                            sizeof(double), SAMPLE_STRIDE, SAMPLE_COUNT));
    assert_success(invoke(handle, &sample.call));
    assert_success(shoal_get_size_error(handle));
    assert_success(shoal_destroy_handle(handle));
    assert_success(shoal_get_device(&current));
    assert_int_equal(current, 1);

    assert_success(shoal_set_device(0));
    assert_success(shoal_destroy_stream(stream));
    assert_false(is_untouched(&sample, 1));
}

/* On a GPU, the use of a destroyed stream is undefined. */
TEST(handle, refuses_a_dead_stream)
{
    shoal_handle handle = new_handle();
    void *stream;
    assert_success(shoal_create_stream(&stream));
    assert_success(shoal_destroy_stream(stream));
    assert_status(shoal_set_stream(handle, stream), shoal_status_invalid_value);
    assert_settings(handle, (struct settings){0});
}
#endif

#ifdef SHOAL_BACKEND_CPU
TEST(handle, any_after_the_first_allocates_no_memory_and_never_waits)
{
    shoal_initialize();
    const size_t bytes = cpu_allocated_bytes();
    const long waits = cpu_wait_count();
    new_handle();
    assert_int_equal(cpu_allocated_bytes(), bytes);
    assert_int_equal(cpu_wait_count(), waits);
}

TEST(handle, keeps_and_uses_the_context_that_was_current)
{
    void *array = on_device(&(void *){NULL}, sizeof(void *));
    shoal_device_info info;
    cpu_set_context(3);
    shoal_handle handle = new_handle();
    assert_success(shoal_get_device_info(0, &info));
    const int after_creation = cpu_context();
    cpu_set_context(0);
    assert_success(shoal_fill_pointer_array(handle, array, array, 1, 0, 1));
    assert_int_equal(after_creation, 3);
    assert_int_equal(cpu_context_of_last_launch(), 3);
    assert_int_equal(cpu_context(), 0);
}
#endif

TEST(handle, hundreds_can_be_alive_at_once)
{
    for (int i = 0; i < 600; i++)
        assert_success(shoal_get_size_error(new_handle()));
}
