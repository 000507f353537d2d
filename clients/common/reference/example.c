#include "reference/example.h"

struct call example_call(enum operation operation, enum type type)
{
    const struct operation_description *description = &operations[operation];
    struct call call = {.routine = description->examples[0], .type = type, .batch_count = 1};
    for (int i = 1; !call_exists(&call) && i < description->example_count; i++)
        call.routine = description->examples[i];
    const int first_values[] = {[ARG_SIDE] = shoal_side_left,
                                [ARG_FILL] = shoal_fill_lower,
                                [ARG_OPERATION] = shoal_operation_none + description->example_is_transposed,
                                [ARG_DIAGONAL] = shoal_diagonal_non_unit};
    FOR_EACH_ARGUMENT (argument, &call)
        if (is_option(argument)) set_integer(&call, argument, first_values[argument->kind]);
    return call;
}

void set_sizes(struct call *call, int64_t m, int64_t n, int64_t k)
{
    call->m.value = HAS_ARGUMENT(call, m) ? m : 0;
    call->n.value = HAS_ARGUMENT(call, n) ? n : 0;
    call->k.value = HAS_ARGUMENT(call, k) ? k : 0;
    if (has_quirk(call, RANGE_OF_ROWS)) {
        call->kl.value = 1 + (k % 2 ? 0 : k / 3);
        call->ku.value = k + 1;
    }
    if (!HAS_ARGUMENT(call, kl) || has_quirk(call, RANGE_OF_ROWS)) return;
    call->kl.value = k % 2 ? k : k / 3;
    call->ku.value = k % 2 ? k / 3 : k;
}

void set_job_sizes(struct call *call, enum operation operation, int64_t m, int64_t n, int64_t k)
{
    const int *sizes = operations[operation].example_sizes;
    const bool is_transposed = call->side == shoal_side_right && operation != OP_GEAM;
    const int64_t of_job[] = {is_transposed ? n : m, is_transposed ? m : n, k};
    int64_t values[3];
    for (int i = 0; i < 3; i++)
        values[i] = sizes[i] == NO_SUCH_SIZE ? 0 : of_job[sizes[i]];
    set_sizes(call, values[0], values[1], values[2]);
}
