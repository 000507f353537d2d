/* Runs AMD machine code on the host, so that the tests see what the compiler made of a kernel.
 *
 * It reads the listings that .ci/amd_code.py writes, and knows only the instructions that our kernels use.
 * Memory is coherent and results arrive at once, so it cannot find a missing wait, fence or hazard slot.
 * Reciprocals are exact, and the division sequence gives the IEEE quotient. */
#pragma once

#include <stdint.h>

/* From now on the cpu back end runs FOLDER/KERNEL.s in place of each kernel's source. Null ends that. An
 * unknown instruction, or an access outside the device's allocations, fails the launch and is named. */
void interpret_amd_code(const char *folder);

/* Of all launches so far but those of utilities, counted for each wave. A wait is a round trip to device
 * memory: it ends all the loads that are in flight. */
struct load_counts {
    uint64_t loads, waits;
};
struct load_counts amd_load_counts(void);
