#include "read/repeats.h"

#include <stdlib.h>
#include <string.h>

struct seen_call {
    int64_t key[3 + MAX_ARGUMENTS];
    int layer; /* the first that had it */
};

static struct seen_call outline(const struct call *call, int layer)
{
    const enum routine routine =
        call->routine == DOTC ? DOT : call->routine; /* as in rocBLAS's bench lines */
    struct seen_call seen = {{routine, call->type, call->layout}, layer};
    int64_t *next = seen.key + 3;
    FOR_EACH_ARGUMENT (argument, call)
        if (is_option(argument) || argument->kind == ARG_SIZE || argument->kind == ARG_BATCH_COUNT)
            *next++ = get_integer(call, argument);
    return seen;
}

static bool has_key(const void *item, const void *key)
{
    const struct seen_call *seen = item;
    return memcmp(seen->key, key, sizeof seen->key) == 0;
}

void start_layer(struct repeats *repeats)
{
    *repeats = (struct repeats){.layer = repeats->layer + 1,
                                .seen = repeats->seen,
                                .earlier_calls = repeats->earlier_calls + repeats->new_calls};
}

shoal_status sort_out_repeat(struct repeats *repeats, const struct bench_case *bench_case, int64_t calls,
                             long line)
{
    const struct seen_call call = outline(&bench_case->call, repeats->layer);
    const uint64_t hash = hash_bytes(call.key, sizeof call.key);
    const struct seen_call *seen = find_in_set(&repeats->seen, hash, has_key, call.key);
    if (seen && seen->layer < repeats->layer) {
        if (!repeats->first_line) repeats->first_line = line;
        repeats->repeated_calls += (double)calls;
        return shoal_status_continue;
    }
    repeats->new_calls += (double)calls;
    if (seen) return shoal_status_success;

    struct seen_call *copy = malloc(sizeof *copy);
    if (copy) *copy = call;
    if (copy && add_to_set(&repeats->seen, hash, copy)) return shoal_status_success;
    free(copy);
    return out_of_memory();
}

void free_repeats(struct repeats *repeats)
{
    free_set(&repeats->seen, free);
}
