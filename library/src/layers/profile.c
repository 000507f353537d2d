#include "layers/profile.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* Two calls have the same key just if they have the same line in the same log. */
struct key {
    uint64_t hash;
    struct log *log;
    int64_t function, atomics_mode, values[MAX_ARGUMENTS];
    const char *sizes_file; /* last: what is before it compares as bytes */
};

struct tally {
    struct key key;
    struct tally *next;
    uint64_t count;
    struct call call;
    struct call_notes notes;
    char sizes_file[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct table {
    struct tally *first, *last; /* in the order of first calls */
    struct hash_set by_key;
} table;

static bool has_key(const void *item, const void *wanted)
{
    const struct tally *tally = item;
    const struct key *key = wanted;
    return memcmp(key, &tally->key, offsetof(struct key, sizes_file)) == 0 &&
           strcmp(key->sizes_file, tally->sizes_file) == 0;
}

static struct key key_of(struct log *log, const struct call *call, const struct call_notes *notes)
{
    struct key key = {
        .log = log,
        .function =
            ((call->routine * TYPE_COUNT + call->type) * LAYOUT_COUNT + call->layout) * 2 + call->is_64,
        .atomics_mode = notes->atomics_mode,
        .sizes_file = notes->sizes_file ? notes->sizes_file : "",
    };
    key.hash = (uint64_t)key.function << 32;
    int64_t *value = key.values;
    FOR_EACH_ARGUMENT (argument, call) {
        if (!argument->key) continue;
        if (argument->kind == ARG_SCALAR)
            *value =
                notes->pointer_mode == shoal_pointer_mode_host ? scalar_class(notes, argument) : INT64_MIN;
        else if (is_option(argument))
            *value = (unsigned char)option_letter(argument->kind, get_integer(call, argument));
        else
            *value = get_integer(call, argument);
        key.hash = hash_word(key.hash, (uint64_t)*value++);
    }
    return key;
}

static struct tally *add_tally(const struct key *key, const struct call *call, const struct call_notes *notes)
{
    const size_t path_bytes = strlen(key->sizes_file) + 1;
    struct tally *tally = malloc(sizeof *tally + path_bytes);
    if (!tally || !add_to_set(&table.by_key, key->hash, tally)) {
        free(tally);
        return NULL;
    }
    *tally = (struct tally){.key = *key, .call = *call, .notes = *notes};
    tally->key.sizes_file = memcpy(tally->sizes_file, key->sizes_file, path_bytes);
    if (notes->sizes_file) tally->notes.sizes_file = tally->sizes_file;
    *(table.last ? &table.last->next : &table.first) = tally;
    table.last = tally;
    return tally;
}

static void lock_profile(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_profile(void)
{
    pthread_mutex_unlock(&lock);
}

void count_call(struct log *log, const struct call *call, const struct call_notes *notes)
{
    const struct key key = key_of(log, call, notes);
    lock_profile();
    struct tally *tally = find_in_set(&table.by_key, key.hash, has_key, &key);
    if (!tally) tally = add_tally(&key, call, notes);
    if (tally) tally->count++;
    unlock_profile();
}

static void forget_and_unlock(void)
{
    free_set(&table.by_key, free);
    table = (struct table){0};
    unlock_profile();
}

/* As a destructor it runs after the program's exit handlers, whose calls are thus counted. */
__attribute__((destructor)) void write_profiles(void)
{
    struct line line;
    lock_profile();
    for (const struct tally *tally = table.first; tally; tally = tally->next) {
        format_profile(&line, &tally->call, &tally->notes, tally->count);
        write_line(tally->key.log, &line);
    }
    forget_and_unlock();
}

/* A child must not report its parent's calls again. */
__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(lock_profile, unlock_profile, forget_and_unlock);
}
