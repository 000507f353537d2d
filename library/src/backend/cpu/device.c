#include "backend/cpu/device.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/backend.h"
#include "backend/cpu/processor.h"
#include "base/error.h"

static const struct model models[] = {
    {"sm_90", 32, MMA_16X8X8, AMPERE_FEATURES | SM_90A, 227 * 1024},
    {"sm_80", 32, MMA_8X8X4, AMPERE_FEATURES, 163 * 1024},
    {"sm_75", 32, NO_MATRIX_UNIT, MATRIX_F16, 64 * 1024},
    {"sm_120", 32, MMA_16X8X8, AMPERE_FEATURES, 99 * 1024},
    {"gfx908", 64, MFMA_16X16X4, CDNA_FEATURES, 64 * 1024},
    {"gfx90a", 64, MFMA_16X16X4, CDNA_FEATURES | MATRIX_F64, 64 * 1024},
    {"gfx942", 64, MFMA_16X16X4, CDNA_FEATURES | MATRIX_F64, 64 * 1024},
    {"gfx950", 64, MFMA_16X16X4, CDNA_FEATURES | MATRIX_F64, 160 * 1024},
    {"gfx1030", 32, NO_MATRIX_UNIT, AMD_CARD, 64 * 1024},
    {"gfx1100", 32, NO_MATRIX_UNIT, AMD_CARD, 64 * 1024},
    {"gfx1201", 32, NO_MATRIX_UNIT, AMD_CARD, 64 * 1024},
};

/* Few, so that small problems already take the paths of a full device. */
enum { PROCESSORS = 4 };

static char chosen_architecture[32];
static atomic_int device_count = 1;
static _Thread_local int device_of_thread, context_of_thread;
static atomic_long actions_until_failure[CPU_ACTION_COUNT];

void cpu_set_model(const char *architecture)
{
    snprintf(chosen_architecture, sizeof chosen_architecture, "%s", architecture ? architecture : "");
}

shoal_status cpu_current_model(const struct model **model)
{
    const char *name = *chosen_architecture ? chosen_architecture : getenv("SHOAL_CPU_DEVICE");
    if (!name || !*name) name = models[0].architecture;
    for (*model = models; *model < models + sizeof models / sizeof *models; ++*model)
        if (strcmp(name, (*model)->architecture) == 0) return shoal_status_success;
    return fail(shoal_status_arch_mismatch,
                "SHOAL_CPU_DEVICE is \"%s\": it must be sm_75, sm_80, sm_90, sm_120, gfx908, gfx90a, gfx942, "
                "gfx950, gfx1030, gfx1100 or gfx1201",
                name);
}

int cpu_current_device(void)
{
    return device_of_thread;
}

void cpu_set_device_count(int count)
{
    device_count = count < CPU_MAX_DEVICES ? count : CPU_MAX_DEVICES;
    if (device_of_thread >= count) device_of_thread = 0;
}

static shoal_status check_device(int ordinal)
{
    if (device_count == 0)
        return fail(shoal_status_internal_error, "there is no device, or no driver for it");
    if (ordinal < 0 || ordinal >= device_count)
        return fail(shoal_status_invalid_value, "there is no device %d: the count is %d", ordinal,
                    device_count);
    return shoal_status_success;
}

void cpu_fail(enum cpu_action action, long n)
{
    actions_until_failure[action] = n;
}

bool cpu_failure_is_pending(enum cpu_action action)
{
    return actions_until_failure[action] > 0;
}

shoal_status cpu_attempt(enum cpu_action action)
{
    static const char *const names[CPU_ACTION_COUNT] = {"an allocation", "a copy", "a launch"};
    TRY(check_device(device_of_thread));
    if (!cpu_failure_is_pending(action) || --actions_until_failure[action] != 0) return shoal_status_success;
    return fail(action == CPU_ALLOCATION ? shoal_status_memory_error : shoal_status_internal_error,
                "%s was made to fail", names[action]);
}

const char *backend_name(void)
{
    return "cpu";
}

shoal_status backend_device_count(int *count)
{
    *count = device_count;
    return check_device(0);
}

shoal_status backend_get_device(int *ordinal)
{
    *ordinal = device_of_thread;
    return check_device(*ordinal);
}

shoal_status backend_set_device(int ordinal)
{
    TRY(check_device(ordinal));
    device_of_thread = ordinal;
    context_of_thread = 0;
    return shoal_status_success;
}

void cpu_set_context(int context)
{
    context_of_thread = context;
}

int cpu_context(void)
{
    return context_of_thread;
}

void *backend_get_context(void)
{
    const intptr_t number = 1 + device_of_thread + CPU_MAX_DEVICES * context_of_thread;
    return (void *)number; /* NOLINT(performance-no-int-to-ptr) */
}

shoal_status backend_set_context(void *context)
{
    const int number = (int)(intptr_t)context - 1;
    TRY(backend_set_device(number % CPU_MAX_DEVICES));
    context_of_thread = number / CPU_MAX_DEVICES;
    return shoal_status_success;
}

shoal_status backend_identify_context(uint64_t *id)
{
    const struct model *model;
    TRY(check_device(device_of_thread));
    TRY(cpu_current_model(&model));
    *id = model->features & AMD_CARD ? 0 : (uint64_t)(1 + model - models);
    return shoal_status_success;
}

shoal_status backend_describe(int ordinal, struct device *device)
{
    const struct model *model;
    TRY(check_device(ordinal));
    TRY(cpu_current_model(&model));
    *device = (struct device){.ordinal = ordinal,
                              .processors = PROCESSORS,
                              .warp = model->warp,
                              .shared_bytes = model->shared_bytes,
                              .features = model->features,
                              .cooperative_blocks = RESIDENT_BLOCKS};
    snprintf(device->name, sizeof device->name, "CPU model of %s", model->architecture);
    snprintf(device->architecture, sizeof device->architecture, "%s", model->architecture);
    return shoal_status_success;
}
