#include "layers/profile.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "layers/hash.h"

/* Two calls have the same key just if they have the same line in the same log. */
struct key {
    uint64_t hash;
    struct log *log;
    int64_t function, atomics_mode, values[MAX_ARGUMENTS];
    const char *sizes_file; /* last: what is before it compares as bytes */
};

struct tally {
    struct key key;
    struct tally *next, *next_in_bucket;
    uint64_t count;
    struct call call;
    struct call_notes notes;
    char sizes_file[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct table {
    struct tally *first, *last; /* in the order of first calls */
    struct tally **buckets;
    size_t count, bucket_count; /* the latter a power of two */
} table;

static struct tally **bucket_of(const struct key *key)
{
    return &table.buckets[key->hash & (table.bucket_count - 1)];
}

static struct tally *find_tally(const struct key *key)
{
    for (struct tally *tally = table.buckets ? *bucket_of(key) : NULL; tally; tally = tally->next_in_bucket)
        if (memcmp(key, &tally->key, offsetof(struct key, sizes_file)) == 0 &&
            strcmp(key->sizes_file, tally->sizes_file) == 0)
            return tally;
    return NULL;
}

static void file_tally(struct tally *tally)
{
    tally->next_in_bucket = *bucket_of(&tally->key);
    *bucket_of(&tally->key) = tally;
}

static bool grow_table(void)
{
    const size_t bucket_count = table.bucket_count ? 2 * table.bucket_count : 256;
    struct tally **buckets = calloc(bucket_count, sizeof(struct tally *));
    if (!buckets) return false;
    free(table.buckets);
    table.buckets = buckets;
    table.bucket_count = bucket_count;
    for (struct tally *tally = table.first; tally; tally = tally->next)
        file_tally(tally);
    return true;
}

static struct key key_of(struct log *log, const struct call *call, const struct call_notes *notes)
{
    struct key key = {
        .log = log,
        .function =
            ((call->routine * TYPE_COUNT + call->type) * LAYOUT_COUNT + call->layout) * 2 + call->wide,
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
    if (table.count == table.bucket_count && !grow_table()) return NULL;
    const size_t path_bytes = strlen(key->sizes_file) + 1;
    struct tally *tally = malloc(sizeof *tally + path_bytes);
    if (!tally) return NULL;
    *tally = (struct tally){.key = *key, .call = *call, .notes = *notes};
    tally->key.sizes_file = memcpy(tally->sizes_file, key->sizes_file, path_bytes);
    if (notes->sizes_file) tally->notes.sizes_file = tally->sizes_file;
    file_tally(tally);
    *(table.last ? &table.last->next : &table.first) = tally;
    table.last = tally;
    table.count++;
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
    struct tally *tally = find_tally(&key);
    if (!tally) tally = add_tally(&key, call, notes);
    if (tally) tally->count++;
    unlock_profile();
}

static void forget_and_unlock(void)
{
    for (struct tally *tally = table.first, *next; tally; tally = next) {
        next = tally->next;
        free(tally);
    }
    free(table.buckets);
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
