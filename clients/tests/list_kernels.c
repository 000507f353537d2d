/* Prints what each kernel asks of a device, for .ci/check_kernels.py. */
#include <stdio.h>

#include "kernels/registry.h"

int main(void)
{
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        printf("%s %d %u %d\n", kernel->name, kernel->operation == OP_UTILITY, kernel->needs,
               kernel->shared_bytes);
    }
    return 0;
}
