#include "plan/planner.h"

#include <stdlib.h>
#include <string.h>

#include "api/error.h"
#include "api/handle.h"

static shoal_status load_kernel(struct loaded_kernel *loaded)
{
    if (loaded->resident > 0) return shoal_status_success;
    TRY(backend_load(loaded->kernel, &loaded->resident));
    if (loaded->resident > 0) return shoal_status_success;
    return fail(shoal_status_internal_error, "a block of %s does not fit the device", loaded->kernel->name);
}

/* Loading may wait for the device, which a call must never do. The runtime does the slow part only once in a
 * process. */
static shoal_status load_choices(struct planner *planner)
{
    for (int i = 0; i < planner->tuning.choice_count; i++)
        TRY(load_kernel(&planner->kernels[planner->tuning.choices[i].kernel]));
    return shoal_status_success;
}

static struct loaded_kernel *utility(struct planner *planner, const char *name, enum type type)
{
    return &planner->kernels[find_kernel(OP_UTILITY, type, name)];
}

static shoal_status load_utilities(struct planner *planner)
{
    planner->count_pieces = utility(planner, "count_pieces", TYPE_S);
    planner->file_pieces = utility(planner, "file_pieces", TYPE_S);
    for (enum type type = 0; type < TYPE_COUNT; type++)
        planner->add_slices[type] = utility(planner, "add_slices", type);
    for (int i = 0; i < kernel_count; i++)
        if (kernels[i]->operation == OP_UTILITY) TRY(load_kernel(&planner->kernels[i]));
    return shoal_status_success;
}

static shoal_status prepare(struct planner *planner, int device)
{
    for (int i = 0; i < kernel_count; i++)
        planner->kernels[i].kernel = kernels[i];
    TRY(backend_describe(device, &planner->device));

    const char *path = getenv("SHOAL_TUNING_FILE");
    TRY(load_tuning(&planner->tuning, &planner->device, path && *path ? path : NULL));
    TRY(load_choices(planner));
    TRY(load_utilities(planner));

    void *reports;
    TRY(backend_malloc_pinned(&reports, 2 * sizeof *planner->reports));
    planner->reports = memset(reports, 0, 2 * sizeof *planner->reports);
    return backend_create_event(&planner->sizes_checked, false);
}

shoal_status create_planner(int device, struct planner **planner)
{
    *planner = calloc(1, sizeof **planner + (size_t)kernel_count * sizeof(struct loaded_kernel));
    if (!*planner) return fail(shoal_status_memory_error, "no host memory for a handle");
    const shoal_status status = prepare(*planner, device);
    if (status != shoal_status_success) {
        destroy_planner(*planner);
        *planner = NULL;
    }
    return status;
}

void destroy_planner(struct planner *planner)
{
    if (!planner) return;
    if (planner->sizes_checked) backend_destroy_event(planner->sizes_checked);
    if (planner->reports) backend_free_pinned(planner->reports);
    free_tuning(&planner->tuning);
    free(planner);
}

shoal_status launch_utility(shoal_handle handle, const char *name, enum type type, int64_t items,
                            const void *arguments)
{
    struct loaded_kernel *loaded = utility(handle->planner, name, type);
    const int most = full_grid(handle->planner, loaded);
    TRY(backend_launch(loaded->kernel, items < most ? (int)items : most, arguments, AFTER, handle->stream));
    loaded->launches++;
    return shoal_status_success;
}

const struct device *device_of(shoal_handle handle)
{
    return &handle->planner->device;
}

const struct tuning *tuning_of(shoal_handle handle)
{
    return &handle->planner->tuning;
}

shoal_status force_row(shoal_handle handle, const struct row *row)
{
    prefer_row(&handle->planner->tuning, &handle->planner->device, row);
    return load_choices(handle->planner);
}

shoal_status force_kernel(shoal_handle handle, const struct kernel *kernel, enum row_option option)
{
    if (!kernel) return force_row(handle, NULL);
    if (!can_run(device_of(handle), kernel, option))
        return fail(shoal_status_invalid_value, "%s cannot run %s on %s", kernel->name, option_names[option],
                    device_of(handle)->name);
    const struct row row = unlimited_row(kernel, option, false);
    return force_row(handle, &row);
}

uint64_t launch_count(shoal_handle handle, const struct kernel *kernel)
{
    return handle->planner->kernels[find_kernel(kernel->operation, kernel->type, kernel->variant)].launches;
}
