#include "layers/layers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/backend.h"
#include "base/environment.h"
#include "base/error.h"
#include "layers/format.h"
#include "layers/log.h"
#include "layers/profile.h"
#include "layers/sizes.h"
#include "plan/batch_plan.h"

static struct log *open_layer(bool wanted, const char *prefix, const char *variable)
{
    if (!wanted) return NULL;
    const char *path = environment_text(prefix, variable);
    return open_log(path ? path : environment_text(prefix, "LOG_PATH"));
}

shoal_status create_layers(const char *prefix, struct layers **layers)
{
    const uint64_t mask = environment_number(prefix, "LAYER");
    const struct layers wanted = {
        .trace = open_layer(mask & shoal_layer_mode_log_trace, prefix, "LOG_TRACE_PATH"),
        .bench = open_layer(mask & shoal_layer_mode_log_bench, prefix, "LOG_BENCH_PATH"),
        .profile = open_layer(mask & shoal_layer_mode_log_profile, prefix, "LOG_PROFILE_PATH"),
        .numerics = (unsigned)environment_number(prefix, "CHECK_NUMERICS"),
    };
    *layers = NULL;
    if (!wanted.trace && !wanted.bench && !wanted.profile && !wanted.numerics) return shoal_status_success;
    *layers = malloc(sizeof wanted);
    if (!*layers) return fail(shoal_status_memory_error, "out of host memory");
    **layers = wanted;
    return shoal_status_success;
}

void destroy_layers(struct layers *layers)
{
    free(layers);
}

void log_helper(const struct layers *layers, const struct queue *queue, const char *format, va_list values)
{
    if (!layers->trace) return;
    char fields[128];
    vsnprintf(fields, sizeof fields, format, values);
    struct line line;
    clear_line(&line);
    append(&line, "%s,%s", fields, atomics_name(queue->atomics_mode));
    write_line(layers->trace, &line);
}

/* The profile alone never waits for a device scalar, so that it does not distort the run that it counts. */
static struct scalar note_scalar(const struct layers *layers, const struct queue *queue,
                                 const struct call *call, const void *scalar, enum type type, int64_t stride)
{
    struct scalar noted = {.re = NAN};
    if (!scalar) return noted;
    if (queue->pointer_mode == shoal_pointer_mode_host) return read_scalar(type, scalar);

    const size_t bytes = type_size(type);
    union {
        float floats[2];
        double doubles[2];
    } copy;
    const bool printed = layers->trace || layers->bench;
    const bool exists = call->batch_count > 0 || stride == 0;
    if (printed && exists && may_wait(queue) &&
        backend_copy(&copy, bytes, scalar, bytes, bytes, 1, queue->stream) == shoal_status_success &&
        backend_synchronize(queue->stream) == shoal_status_success)
        noted = read_scalar(type, &copy);
    noted.stride = has_scalar_strides(call) ? stride : 0;
    return noted;
}

/* `sizes` is null unless a variable-size call's arrays could be read. */
static void write_logs(const struct layers *layers, const struct call *call, struct call_notes notes,
                       const struct sizes *sizes)
{
    struct line line;
    char path[PATH_MAX];
    if (layers->trace) {
        notes.sizes_file = sizes ? store_sizes(sizes, layers->trace, path) : NULL;
        format_trace(&line, call, &notes);
        write_line(layers->trace, &line);
    }
    if (layers->bench) {
        notes.sizes_file = sizes ? store_sizes(sizes, layers->bench, path) : NULL;
        format_bench(&line, call, &notes);
        write_line(layers->bench, &line);
    }
    if (layers->profile) {
        notes.sizes_file = sizes ? store_sizes(sizes, layers->profile, path) : NULL;
        count_call(layers->profile, call, &notes);
    }
}

void log_call(const struct layers *layers, const struct queue *queue, const struct call *call)
{
    if (!layers->trace && !layers->bench && !layers->profile) return;
    const struct call_notes notes = {
        .alpha = note_scalar(layers, queue, call, call->alpha, alpha_type(call), queue->alpha_stride),
        .beta = note_scalar(layers, queue, call, call->beta, beta_type(call), queue->beta_stride),
        .pointer_mode = queue->pointer_mode,
        .atomics_mode = queue->atomics_mode,
        .has_batch_plan = plan_in_use(queue) != NULL,
        .out_of_place = !is_in_place(call),
    };
    if (call->layout != VBATCHED) {
        write_logs(layers, call, notes, NULL);
        return;
    }
    struct sizes sizes;
    const bool known = may_wait(queue) && fetch_sizes(&sizes, call, queue->stream) == shoal_status_success;
    const struct call largest = with_largest_sizes(call, known ? &sizes : NULL);
    write_logs(layers, &largest, notes, known ? &sizes : NULL);
    if (known) free_sizes(&sizes);
}
