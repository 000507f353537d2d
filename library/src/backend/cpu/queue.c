#include "backend/cpu/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct command *newest; /* the list runs back in time */
static long last_serial;
static atomic_bool holding;

shoal_status cpu_make_command(enum cpu_action action, task_function *run, const void *task, size_t task_bytes,
                              struct command **command)
{
    *command = malloc(sizeof **command + task_bytes);
    if (!*command) return fail(shoal_status_memory_error, "cannot queue a command: out of memory");
    **command = (struct command){.action = action, .run = run, .task_bytes = task_bytes};
    if (task_bytes) memcpy((*command)->task, task, task_bytes);
    return shoal_status_success;
}

bool cpu_queue_is_held(void)
{
    return holding;
}

void cpu_hold(bool held)
{
    holding = held;
    if (!held) cpu_drain(NULL);
}

long cpu_enqueue(struct command *command)
{
    pthread_mutex_lock(&lock);
    const long serial = command->serial = ++last_serial;
    command->next = newest;
    newest = command;
    pthread_mutex_unlock(&lock);
    return serial;
}

static bool precedes(const struct command *earlier, const struct position *later)
{
    const struct position *own = &earlier->position;
    if (earlier->serial == later->awaited) return true;
    if (own->device != later->device) return false;
    return own->stream == later->stream ||
           (own->blocking && later->blocking && !(own->stream && later->stream));
}

static bool precedes_any(const struct command *earlier, const struct command *list)
{
    while (list && !precedes(earlier, &list->position))
        list = list->next;
    return list;
}

/* Unlinks the commands that the position depends on, however indirectly, and returns them oldest first. */
static struct command *take_due(const struct position *position)
{
    struct command *due = NULL;
    for (struct command **link = &newest; *link;) {
        struct command *command = *link;
        if (!position || precedes(command, position) || precedes_any(command, due)) {
            *link = command->next;
            command->next = due;
            due = command;
        } else {
            link = &command->next;
        }
    }
    return due;
}

shoal_status cpu_drain(const struct position *position)
{
    shoal_status status = shoal_status_success;
    pthread_mutex_lock(&lock);
    for (struct command *command = take_due(position), *next; command; command = next) {
        next = command->next;
        if (command->run && status == shoal_status_success) status = command->run(command->task);
        free(command);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

bool cpu_is_queued(long serial)
{
    pthread_mutex_lock(&lock);
    const struct command *command = newest;
    while (command && command->serial != serial)
        command = command->next;
    pthread_mutex_unlock(&lock);
    return command;
}

int cpu_pending_launches(void)
{
    int count = 0;
    pthread_mutex_lock(&lock);
    for (const struct command *command = newest; command; command = command->next)
        count += command->run && command->action == CPU_LAUNCH;
    pthread_mutex_unlock(&lock);
    return count;
}
