/* A handle's life. */
#include "api/handle.h"

#include <stdlib.h>

#include "api/environment.h"
#include "api/error.h"
#include "backend/backend.h"
#include "layers/layers.h"
#include "plan/plan.h"

shoal_status check_handle(shoal_handle handle, const char *function)
{
    if (is_handle(handle)) return shoal_status_success;
    return fail(shoal_status_invalid_handle, "%s: handle %s", function,
                handle ? "is not from shoal_create_handle" : "is null");
}

shoal_status enter_device(shoal_handle handle, int *callers_device)
{
    TRY(backend_get_device(callers_device));
    return *callers_device == handle->device ? shoal_status_success : backend_set_device(handle->device);
}

void leave_device(shoal_handle handle, int callers_device)
{
    if (callers_device != handle->device) backend_set_device(callers_device);
}

static shoal_status set_up(shoal_handle handle, const char *prefix)
{
    handle->tag = HANDLE_TAG;
    TRY(backend_get_device(&handle->device));
    TRY(create_planner(handle->device, &handle->planner));
    if (environment_number(prefix, "DEFAULT_ATOMICS_MODE")) handle->atomics_mode = shoal_atomics_allowed;
    TRY(shoal_set_device_memory_size(handle, environment_number(prefix, "DEVICE_MEMORY_SIZE")));
    return create_layers(prefix, &handle->layers);
}

static void tear_down(shoal_handle handle)
{
    destroy_layers(handle->layers);
    destroy_scratch(&handle->scratch);
    if (handle->planner) destroy_planner(handle->planner);
    *(volatile uint64_t *)&handle->tag = 0; /* a plain store before free() would be optimised away */
    free(handle);
}

shoal_status shoal_create_handle_with_env_prefix(shoal_handle *handle, const char *prefix)
{
    if (!handle) return fail(shoal_status_invalid_handle, "shoal_create_handle: handle is null");
    *handle = NULL;
    shoal_handle created = calloc(1, sizeof *created);
    if (!created) return fail(shoal_status_memory_error, "shoal_create_handle: out of host memory");
    const shoal_status status = set_up(created, prefix);
    if (status != shoal_status_success) {
        tear_down(created);
        return fail(status, "shoal_create_handle: %s", shoal_last_error());
    }
    trace_helper(created, "%s", "shoal_create_handle");
    *handle = created;
    return shoal_status_success;
}

shoal_status shoal_create_handle(shoal_handle *handle)
{
    return shoal_create_handle_with_env_prefix(handle, NULL);
}

shoal_status shoal_destroy_handle(shoal_handle handle)
{
    REQUIRE_HANDLE(handle);
    trace_helper(handle, "%s", __func__);
    /* In an exit handler the runtime may be gone already, and the device's memory with it. */
    int callers_device;
    const bool switched =
        enter_device(handle, &callers_device) == shoal_status_success && callers_device != handle->device;
    tear_down(handle);
    return switched ? backend_set_device(callers_device) : shoal_status_success;
}

void shoal_initialize(void)
{
    int device;
    struct planner *planner;
    if (backend_get_device(&device) == shoal_status_success &&
        create_planner(device, &planner) == shoal_status_success)
        destroy_planner(planner);
}
