/* Stacks, and switching between them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef SHOAL_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

/* A zeroed fibre stands for the calling thread's own stack. */
struct fibre {
    void *context;
    const void *stack;
    size_t stack_bytes;
    void *fake_stack; /* AddressSanitizer's */
};

struct transfer {
    void *context;
    struct fibre *from;
};

struct transfer jump_context(void *to, struct fibre *from);

/* Memory between two pages that trap, or null. It is never given back. */
void *cpu_map_guarded(size_t bytes);

/* Makes the fibre begin afresh at `start`, which must first call finish_switch and must never return. */
bool reset_fibre(struct fibre *fibre, void (*start)(struct transfer));

static inline void finish_switch(struct transfer transfer, void *fake_stack)
{
    transfer.from->context = transfer.context;
#ifdef SHOAL_ADDRESS_SANITIZER
    __sanitizer_finish_switch_fiber(fake_stack, &transfer.from->stack, &transfer.from->stack_bytes);
#endif
    (void)fake_stack;
}

static inline void switch_fibre(struct fibre *from, struct fibre *to)
{
#ifdef SHOAL_ADDRESS_SANITIZER
    __sanitizer_start_switch_fiber(&from->fake_stack, to->stack, to->stack_bytes);
#endif
    const struct transfer transfer = jump_context(to->context, from);
    finish_switch(transfer, from->fake_stack);
}
