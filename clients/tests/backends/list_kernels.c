/* Prints the name, threads and shared bytes of each kernel that the device's tables choose, or with --all of
 * each that it can run. With --z the choice is narrowed to the utilities and z, the type that needs the most
 * registers. SHOAL_CPU_DEVICE names the device. */
#include <stdio.h>
#include <string.h>

#include "api/internals.h"

static bool is_in_use(const struct tuning *tuning, const struct kernel *kernel)
{
    for (int i = 0; i < tuning->choice_count; i++)
        if (kernels[tuning->choices[i].kernel] == kernel) return true;
    return kernel->operation == OP_UTILITY;
}

int main(int argc, char **argv)
{
    const bool all = argc > 1 && strcmp(argv[1], "--all") == 0;
    const bool only_z = argc > 1 && strcmp(argv[1], "--z") == 0;
    shoal_handle handle;
    if (shoal_create_handle(&handle) != shoal_status_success) {
        fprintf(stderr, "%s\n", shoal_last_error());
        return 1;
    }
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        if (only_z && kernel->type != TYPE_Z && kernel->operation != OP_UTILITY) continue;
        const bool runs =
            can_run(device_of(handle), kernel, NO_OPTION) || can_run(device_of(handle), kernel, CHAINED);
        if (all ? !runs : !is_in_use(tuning_of(handle), kernel)) continue;
        for (; kernel; kernel = device_of(handle)->features & AMD_CARD ? NULL : kernel->twin)
            printf("%s %d %d\n", kernel->name, kernel->threads, kernel->shared_bytes);
    }
    return shoal_destroy_handle(handle);
}
