/* Each allocation, copy and launch fails in turn. The call returns a status, nothing leaks, and the handle
 * works afterwards. AddressSanitizer finds the leaks of host memory. */
#include <stdlib.h>

#include "backend/cpu/controls.h"
#include "harness/harness.h"
#include "harness/process.h"
#include "trial/each_kernel.h"
#include "trial/reference.h"

enum { HOST_ALLOCATION = CPU_ACTION_COUNT, FAULT_KINDS };

static _Thread_local long allocations_until_failure;

static bool allocation_fails(void)
{
    return allocations_until_failure > 0 && --allocations_until_failure == 0;
}

/* The linker sends this program's calls here. */
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t bytes);

void *__wrap_malloc(size_t bytes)
{
    return allocation_fails() ? NULL : __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t bytes)
{
    return allocation_fails() ? NULL : __real_realloc(memory, bytes);
}

static void plant_fault(int kind, long n)
{
    if (kind == HOST_ALLOCATION)
        allocations_until_failure = n;
    else
        cpu_fail(kind, n);
}

/* Returns whether it had struck. */
static bool withdraw_fault(int kind)
{
    const bool pending =
        kind == HOST_ALLOCATION ? allocations_until_failure > 0 : cpu_failure_is_pending(kind);
    plant_fault(kind, 0);
    return !pending;
}

static void assert_is_a_fault(shoal_status status, int kind)
{
    const bool is_allocation = kind == CPU_ALLOCATION || kind == HOST_ALLOCATION;
    if (is_allocation && status == shoal_status_memory_error) return;
    assert_status(status, shoal_status_internal_error);
}

/* With `may_succeed`, the fault may strike a log, whose failure must not stop the call. */
static bool survives_fault(struct fixture *fixture, int kind, long n, bool may_succeed)
{
    const long live = cpu_live_allocations();
    shoal_handle handle;
    assert_success(shoal_create_handle(&handle));
    force_scratch_user(handle, &fixture->call);
    assert_success(upload_fixture(fixture, NULL));
    plant_fault(kind, n);
    const shoal_status status = call_fixture(handle, fixture);
    const bool struck = withdraw_fault(kind);
    if (struck && !(may_succeed && status == shoal_status_success)) {
        assert_is_a_fault(status, kind);
        assert_success(queue_fixture(handle, fixture));
    } else {
        assert_success(status);
    }
    assert_true(check_fixture(fixture, NULL));
    assert_success(shoal_destroy_handle(handle));
    assert_int_equal(cpu_live_allocations(), live);
    return struck;
}

static void restore_model(void *unused)
{
    (void)unused;
    cpu_set_model(NULL);
}

/* On AMD's cards nothing outlives the last handle, so each round makes and frees everything. */
static void share_nothing_between_rounds(void)
{
    defer(restore_model, NULL);
    cpu_set_model("gfx1030");
}

static void fail_each_step(const struct call *entry_point, bool may_succeed)
{
    share_nothing_between_rounds();
    struct trial trial = scratch_trial(entry_point);
    if (!takes_argument(entry_point, "m"))
        trial.call.n.value = 70; /* each of its launches will fail in turn */
    struct fixture *fixture = new_fixture(&trial);
    long faults = 0;
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        for (long n = 1; survives_fault(fixture, kind, n, may_succeed); n++)
            faults++;
    assert_true(faults > 0);
}

static bool is_cheapest_type(const struct call *call)
{
    return call->type == (describe(call)->typed_names[TYPE_S] ? TYPE_S : TYPE_C);
}

TEST(faults, every_call_survives_each)
{
    int count = 0;
    FOR_EACH_ENTRY_POINT (call) {
        if (!is_cheapest_type(&call) || (call.layout != PLAIN && call.layout != VBATCHED)) continue;
        fail_each_step(&call, false);
        count++;
    }
    assert_true(count >= ROUTINE_COUNT);
}

TEST(faults, a_call_with_every_layer_on_survives_each)
{
    set_variable("SHOAL_LAYER", "7");
    set_variable("SHOAL_CHECK_NUMERICS", "4");
    set_variable("SHOAL_LOG_PATH", temporary_path("log"));
    fail_each_step(&(struct call){.routine = GEMV, .layout = BATCHED}, true);
    fail_each_step(&(struct call){.routine = GEMV, .layout = VBATCHED}, true);
}

static void fail_each_step_of_creation(bool may_succeed)
{
    share_nothing_between_rounds();
    const struct trial trial = plain_trial(TRSM, TYPE_D, 3, 2, 0);
    const long live = cpu_live_allocations();
    for (int kind = 0; kind < FAULT_KINDS; kind++) {
        bool struck = true;
        for (long n = 1; struck; n++) {
            shoal_handle handle = NULL;
            plant_fault(kind, n);
            const shoal_status status = shoal_create_handle(&handle);
            struck = withdraw_fault(kind);
            if (struck && !(may_succeed && status == shoal_status_success)) {
                assert_is_a_fault(status, kind);
                assert_null(handle);
            } else {
                assert_success(status);
                assert_true(run_trial(handle, &trial));
                assert_success(shoal_destroy_handle(handle));
            }
            assert_int_equal(cpu_live_allocations(), live);
        }
    }
}

TEST(faults, creating_a_handle_survives_each)
{
    fail_each_step_of_creation(false);
    set_variable("SHOAL_DEVICE_MEMORY_SIZE", "4096");
    set_variable("SHOAL_LAYER", "7");
    set_variable("SHOAL_CHECK_NUMERICS", "4");
    set_variable("SHOAL_LOG_PATH", temporary_path("log"));
    fail_each_step_of_creation(true);
}
