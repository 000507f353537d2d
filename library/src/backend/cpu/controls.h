/* What a test can make the cpu back end do. Each setting holds for the whole process. */
#pragma once

#include <shoal/shoal.h>

/* Chooses what every device models, as SHOAL_CPU_DEVICE does. A null name returns to the variable's choice.
 * No handle may be alive. */
void cpu_set_model(const char *architecture);

/* From 0, which is a machine with no driver, to CPU_MAX_DEVICES. It starts at 1. A stream, an event and a
 * loaded kernel belong to one device, and their use while another is current fails. */
enum { CPU_MAX_DEVICES = 4 };
void cpu_set_device_count(int count);

/* A context is a number, as if from the driver API. 0 is the device's own, and selecting a device returns to
 * it.
 */
void cpu_set_context(int context);
int cpu_context(void);
int cpu_context_of_last_launch(void);

/* While held, copies, fills and launches stay queued until somebody waits for their stream, or for a stream
 * that waits for it. Letting go runs them all. */
void cpu_hold(bool held);

/* The launches that have been queued and not yet run. */
int cpu_pending_launches(void);

/* How often the host has waited for a stream, an event or the device, or has freed memory. */
long cpu_wait_count(void);

/* Streams and events count as allocations, and fills as copies. */
enum cpu_action { CPU_ALLOCATION, CPU_COPY, CPU_LAUNCH, CPU_ACTION_COUNT };

/* Makes the n-th such action from now fail, once. The next is 1, and 0 withdraws the request. */
void cpu_fail(enum cpu_action action, long n);
bool cpu_failure_is_pending(enum cpu_action action);

/* The blocks of memory, streams and events that are alive, and the bytes of device memory among them. */
long cpu_live_allocations(void);
size_t cpu_allocated_bytes(void);

/* While it is full, every allocation of device memory fails. */
void cpu_set_memory_full(bool full);

/* Has launches run by this function, in place of the kernels' source. Null ends that. */
struct kernel;
typedef shoal_status cpu_interpreter(const struct kernel *kernel, int blocks, const void *arguments);
void cpu_set_interpreter(cpu_interpreter *function);

/* The bounds of the device or pinned memory that holds the address, or zeros. */
void cpu_find_memory(uintptr_t address, uintptr_t *begin, uintptr_t *end);

/* Makes memory that the caller has mapped count as the device's, for a while. */
shoal_status cpu_register_memory(const void *memory, size_t bytes);
shoal_status cpu_unregister_memory(const void *memory);
