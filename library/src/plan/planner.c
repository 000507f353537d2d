#include "plan/planner.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static shoal_status load_kernel(const struct device *device, struct loaded_kernel *loaded)
{
    if (loaded->resident > 0) return shoal_status_success;
    int unused;
    if (loaded->kernel->twin && !(device->features & AMD_CARD)) {
        const shoal_status status = backend_load(loaded->kernel->twin, &unused);
        loaded->has_twin = status == shoal_status_success;
        if (status != shoal_status_arch_mismatch) TRY(status); /* twins have no PTX for newer cards */
    }
    TRY(backend_load(loaded->kernel, &loaded->resident));
    if (loaded->resident > 0) return shoal_status_success;
    return fail(shoal_status_internal_error, "a block of %s does not fit the device", loaded->kernel->name);
}

/* Loading may wait for the device, which a call must never do. */
static shoal_status load_choices(struct planner *planner)
{
    for (int i = 0; i < planner->tuning.choice_count; i++)
        TRY(load_kernel(&planner->device, &planner->kernels[planner->tuning.choices[i].kernel]));
    return shoal_status_success;
}

/* In the registry's order, which keeps the kernels of a compilation unit together. */
static shoal_status preload_choices(const struct planner *planner)
{
    const struct kernel **list = calloc((size_t)kernel_count, sizeof(const struct kernel *));
    if (!list) return fail(shoal_status_memory_error, "no host memory for a handle");
    for (int i = 0; i < planner->tuning.choice_count; i++)
        list[planner->tuning.choices[i].kernel] = kernels[planner->tuning.choices[i].kernel];
    int count = 0;
    for (int i = 0; i < kernel_count; i++)
        if (list[i]) list[count++] = list[i];
    backend_preload(list, count);
    free(list);
    return shoal_status_success;
}

static shoal_status load_utilities(struct planner *planner)
{
    planner->clear_words = find_kernel(OP_UTILITY, TYPE_S, "clear_words");
    planner->count_pieces = find_kernel(OP_UTILITY, TYPE_S, "count_pieces");
    planner->scatter_pieces = find_kernel(OP_UTILITY, TYPE_S, "scatter_pieces");
    for (enum type type = 0; type < TYPE_COUNT; type++)
        planner->split_k_reduce[type] = find_kernel(OP_UTILITY, type, "split_k_reduce");
    for (int i = 0; i < kernel_count; i++)
        if (kernels[i]->operation == OP_UTILITY) TRY(load_kernel(&planner->device, &planner->kernels[i]));
    return shoal_status_success;
}

static size_t planner_bytes(void)
{
    return sizeof(struct planner) + (size_t)kernel_count * sizeof(struct loaded_kernel);
}

shoal_status create_planner(const struct table_file *users_table, struct planner **created)
{
    struct planner *planner = *created = calloc(1, planner_bytes());
    if (!planner) return fail(shoal_status_memory_error, "no host memory for a handle");
    for (int i = 0; i < kernel_count; i++)
        planner->kernels[i].kernel = kernels[i];
    int device;
    TRY(backend_get_device(&device));
    TRY(backend_describe(device, &planner->device));
    TRY(load_tuning(&planner->tuning, &planner->device, users_table));
    TRY(preload_choices(planner));
    TRY(load_choices(planner));
    return load_utilities(planner);
}

shoal_status copy_planner(const struct planner *original, struct planner **planner)
{
    *planner = malloc(planner_bytes());
    if (!*planner) return fail(shoal_status_memory_error, "no host memory for a handle");
    memcpy(*planner, original, planner_bytes());
    (*planner)->is_copy = true;
    return backend_create_event(&(*planner)->sizes_checked, false);
}

void destroy_planner(struct planner *planner)
{
    if (!planner) return;
    if (planner->sizes_checked) backend_destroy_event(planner->sizes_checked);
    if (planner->has_forced) free(planner->tuning.choices);
    if (!planner->is_copy) free_tuning(&planner->tuning);
    free(planner);
}

shoal_status prefer_and_load_row(struct planner *planner, const struct row *row)
{
    if (!planner->has_forced) TRY(allocate_choices(&planner->tuning));
    planner->has_forced = true;
    prefer_row(&planner->tuning, &planner->device, row);
    return load_choices(planner);
}

shoal_status prefer_kernel(struct planner *planner, const struct kernel *kernel, enum row_option option)
{
    if (!kernel) return prefer_and_load_row(planner, NULL);
    if (!can_run(&planner->device, kernel, option))
        return fail(shoal_status_invalid_value, "%s cannot run %s on %s", kernel->name, option_names[option],
                    planner->device.name);
    const struct row row = unlimited_row(kernel, option, false);
    return prefer_and_load_row(planner, &row);
}
