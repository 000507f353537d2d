/* Streams, events and captured graphs. */
#include "backend/cpu/stream.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "backend/backend.h"
#include "backend/cpu/resource.h"
#include "base/error.h"

struct cpu_graph {
    struct command *first, **end;
    struct tie {
        struct tie *next;
        void (*gone)(void *);
        void *argument;
    } * ties;
    bool spoiled;
};

struct stream {
    struct position position;
    struct cpu_graph *capture;
    uint64_t id;
};

struct event {
    int device;
    bool timed, recorded;
    const struct cpu_graph *capture; /* the one under which it was last recorded */
    long serial;                     /* of its mark in the queue, if that was held */
    struct timespec time;
};

static atomic_long wait_count;

/* A copy, because the default stream has no object. */
static shoal_status find_stream(void *stream, struct stream *found)
{
    *found = (struct stream){.position = {.device = cpu_current_device(), .blocking = true}};
    if (!stream) return shoal_status_success;
    TRY(check_resource(STREAM, stream));
    *found = *(struct stream *)stream;
    return shoal_status_success;
}

static shoal_status check_same_device(const char *what, int device, const struct stream *stream)
{
    if (device == stream->position.device) return shoal_status_success;
    return fail(shoal_status_invalid_value, "%s of device %d was put on a stream of device %d", what, device,
                stream->position.device);
}

static shoal_status refuse_under_capture(const struct stream *stream, const char *what)
{
    if (stream->capture) stream->capture->spoiled = true;
    return fail(shoal_status_internal_error, "%s is not permitted under stream capture", what);
}

shoal_status cpu_submit(void *stream, enum cpu_action action, task_function *run, const void *task,
                        size_t task_bytes)
{
    struct stream found;
    TRY(find_stream(stream, &found));
    if (action == CPU_LAUNCH) TRY(check_same_device("a launch", cpu_current_device(), &found));
    TRY(cpu_attempt(action));
    if (!found.capture && !cpu_queue_is_held()) return run(task);

    struct command *command;
    TRY(cpu_make_command(action, run, task, task_bytes, &command));
    command->position = found.position;
    if (found.capture) {
        *found.capture->end = command;
        found.capture->end = &command->next;
    } else {
        cpu_enqueue(command);
    }
    return shoal_status_success;
}

/* Leaves a mark in a held queue. Its serial is 0 if there is no need of one. */
static shoal_status mark(const struct stream *stream, long awaited, long *serial)
{
    *serial = 0;
    if (stream->capture || !cpu_queue_is_held()) return shoal_status_success;
    struct command *command;
    TRY(cpu_make_command(CPU_COPY, NULL, NULL, 0, &command));
    command->position = stream->position;
    command->position.awaited = awaited;
    *serial = cpu_enqueue(command);
    return shoal_status_success;
}

static shoal_status wait_for(const struct position *position)
{
    wait_count++;
    return cpu_drain(position);
}

shoal_status cpu_finish_all(void)
{
    return wait_for(NULL);
}

long cpu_wait_count(void)
{
    return wait_count;
}

shoal_status backend_create_stream(void **stream, bool blocking)
{
    static _Atomic uint64_t streams;
    TRY(create_resource(STREAM, sizeof(struct stream), stream));
    *(struct stream *)*stream =
        (struct stream){.position = {*stream, cpu_current_device(), blocking, 0}, .id = ++streams};
    return shoal_status_success;
}

shoal_status backend_destroy_stream(void *stream)
{
    TRY(check_resource(STREAM, stream));
    backend_destroy_graph(((struct stream *)stream)->capture);
    return destroy_resource(STREAM, stream);
}

shoal_status backend_synchronize(void *stream)
{
    struct stream found;
    TRY(find_stream(stream, &found));
    return found.capture ? refuse_under_capture(&found, "a wait for the stream") : wait_for(&found.position);
}

shoal_status backend_synchronize_device(void)
{
    return cpu_finish_all();
}

shoal_status backend_is_capturing(void *stream, bool *capturing)
{
    struct stream found;
    TRY(find_stream(stream, &found));
    *capturing = found.capture;
    return shoal_status_success;
}

shoal_status backend_stream_id(void *stream, uint64_t *id)
{
    struct stream found;
    TRY(find_stream(stream, &found));
    *id = found.id;
    return shoal_status_success;
}

bool backend_tie_to_graph(void *stream, void (*gone)(void *), void *argument)
{
    const struct model *model;
    if (cpu_current_model(&model) != shoal_status_success || model->features & AMD_CARD) return false;
    struct cpu_graph *graph = ((struct stream *)stream)->capture;
    struct tie *tie = malloc(sizeof *tie);
    if (!tie) return false;
    *tie = (struct tie){graph->ties, gone, argument};
    graph->ties = tie;
    return true;
}

shoal_status backend_create_event(void **event, bool timed)
{
    TRY(create_resource(EVENT, sizeof(struct event), event));
    *(struct event *)*event = (struct event){.device = cpu_current_device(), .timed = timed};
    return shoal_status_success;
}

shoal_status backend_destroy_event(void *event)
{
    return destroy_resource(EVENT, event);
}

shoal_status backend_record(void *event, void *stream)
{
    struct event *own = event;
    struct stream found;
    TRY(check_resource(EVENT, event));
    TRY(find_stream(stream, &found));
    TRY(check_same_device("an event", own->device, &found));
    own->recorded = true;
    own->capture = found.capture;
    clock_gettime(CLOCK_MONOTONIC, &own->time);
    return mark(&found, 0, &own->serial);
}

shoal_status backend_stream_wait(void *stream, void *event)
{
    const struct event *own = event;
    struct stream found;
    long serial;
    TRY(check_resource(EVENT, event));
    TRY(find_stream(stream, &found));
    if (own->recorded && own->capture != found.capture)
        return refuse_under_capture(&found, "a dependency that leaves the graph");
    return mark(&found, own->serial, &serial);
}

shoal_status backend_wait(void *event)
{
    const struct event *own = event;
    TRY(check_resource(EVENT, event));
    if (own->capture) return fail(shoal_status_internal_error, "the event was recorded under stream capture");
    return wait_for(&(struct position){.device = -1, .awaited = own->serial});
}

bool backend_has_passed(void *event)
{
    return !cpu_is_queued(((const struct event *)event)->serial);
}

shoal_status backend_elapsed_us(void *begin, void *end, double *us)
{
    const struct event *first = begin, *last = end;
    TRY(check_resource(EVENT, begin));
    TRY(check_resource(EVENT, end));
    if (!(first->timed && first->recorded && last->timed && last->recorded))
        return fail(shoal_status_invalid_value, "an elapsed time needs two timed events that were recorded");
    *us = 1e6 * (double)(last->time.tv_sec - first->time.tv_sec) +
          1e-3 * (double)(last->time.tv_nsec - first->time.tv_nsec);
    return shoal_status_success;
}

/* As on a GPU, a capture is spoiled by a wait for its stream or for an event from outside. As with their
 * runtimes, only the models of NVIDIA's cards tell the library when a graph is gone. */
shoal_status backend_begin_capture(void *stream)
{
    struct stream *own = stream;
    TRY(check_resource(STREAM, stream));
    if (own->capture) return refuse_under_capture(own, "a second capture");
    own->capture = calloc(1, sizeof *own->capture);
    if (!own->capture) return fail(shoal_status_memory_error, "cannot begin a capture: out of memory");
    own->capture->end = &own->capture->first;
    return shoal_status_success;
}

shoal_status backend_end_capture(void *stream, void **graph)
{
    struct stream *own = stream;
    TRY(check_resource(STREAM, stream));
    const struct cpu_graph *captured = *graph = own->capture;
    own->capture = NULL;
    if (captured && !captured->spoiled) return shoal_status_success;
    backend_destroy_graph(*graph);
    *graph = NULL;
    return fail(shoal_status_internal_error, "the capture was spoiled, or never began");
}

shoal_status backend_launch_graph(void *captured, void *stream)
{
    const struct cpu_graph *graph = captured;
    for (const struct command *command = graph->first; command; command = command->next)
        TRY(cpu_submit(stream, command->action, command->run, command->task, command->task_bytes));
    return shoal_status_success;
}

void backend_destroy_graph(void *captured)
{
    struct cpu_graph *graph = captured;
    if (graph && graph->ties) cpu_drain(NULL); /* its launches come first */
    while (graph && graph->ties) {
        struct tie *tie = graph->ties;
        graph->ties = tie->next;
        tie->gone(tie->argument);
        free(tie);
    }
    while (graph && graph->first) {
        struct command *command = graph->first;
        graph->first = command->next;
        free(command);
    }
    free(graph);
}
