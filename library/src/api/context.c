#include "api/context.h"

#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/error.h"

enum { HANDLES_PER_PAGE = 256 };

struct prepared_planner {
    struct prepared_planner *next;
    struct planner *planner;
    struct table_file file;
};

/* Pinned memory is slow to allocate, so handles take their reports from pages of it. */
struct report_page {
    struct report_page *next;
    struct size_report (*reports)[REPORTS_PER_HANDLE];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct context *contexts;

static void lock_contexts(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_contexts(void)
{
    pthread_mutex_unlock(&lock);
}

static shoal_status out_of_memory(void)
{
    fail(shoal_status_memory_error, "out of host memory");
    return shoal_status_memory_error;
}

static shoal_status add_report_page(struct context *context)
{
    struct report_page *page = calloc(1, sizeof *page);
    if (!page) return out_of_memory();
    const size_t bytes = HANDLES_PER_PAGE * sizeof *page->reports;
    const shoal_status status = backend_malloc_pinned((void **)&page->reports, bytes);
    if (status != shoal_status_success) {
        free(page);
        return status;
    }
    memset(page->reports, 0, bytes);
    page->next = context->report_pages;
    context->report_pages = page;
    return shoal_status_success;
}

static struct size_report *find_vacant_reports(const struct context *context)
{
    for (const struct report_page *page = context->report_pages; page; page = page->next)
        for (int i = 0; i < HANDLES_PER_PAGE; i++)
            if (!page->reports[i]->owner) return page->reports[i];
    return NULL;
}

static shoal_status take_reports(struct context *context, struct size_report **reports)
{
    static uint64_t owners;
    if (!find_vacant_reports(context)) TRY(add_report_page(context));
    *reports = find_vacant_reports(context);
    owners++;
    for (int i = 0; i < REPORTS_PER_HANDLE; i++)
        (*reports)[i] = (struct size_report){.owner = owners};
    return shoal_status_success;
}

static void free_prepared(struct prepared_planner *prepared)
{
    destroy_planner(prepared->planner);
    free_table_file(&prepared->file);
    free(prepared);
}

/* Takes the file over, if it is a new one. */
static shoal_status find_prepared(struct context *context, struct table_file *file,
                                  const struct planner **planner)
{
    struct prepared_planner *prepared = context->planners;
    while (prepared && !is_same_table_file(&prepared->file, file))
        prepared = prepared->next;
    if (!prepared) {
        if (!(prepared = calloc(1, sizeof *prepared))) return out_of_memory();
        *prepared = (struct prepared_planner){.next = context->planners, .file = *file};
        *file = (struct table_file){0};
        const shoal_status status = create_planner(&prepared->file, &prepared->planner);
        if (status != shoal_status_success) {
            free_prepared(prepared);
            return status;
        }
        context->planners = prepared;
    }
    *planner = prepared->planner;
    return shoal_status_success;
}

static shoal_status equip_handle(struct context *context, bool is_new, struct table_file *file,
                                 struct planner **planner)
{
    const struct planner *prepared;
    TRY(find_prepared(context, file, &prepared));
    if (is_new) /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): create_planner() has succeeded */
        TRY(open_pool(&context->pool, (size_t)prepared->device.processors * RESERVED_BYTES_PER_PROCESSOR));
    TRY(copy_planner(prepared, planner));
    return take_reports(context, &(*planner)->reports);
}

static void destroy_context(struct context *context)
{
    struct context **link = &contexts;
    while (*link != context)
        link = &(*link)->next;
    *link = context->next;
    close_pool(&context->pool);
    for (struct prepared_planner *next; context->planners; context->planners = next) {
        next = context->planners->next;
        free_prepared(context->planners);
    }
    for (struct report_page *next; context->report_pages; context->report_pages = next) {
        next = context->report_pages->next;
        backend_free_pinned(context->report_pages->reports);
        free(context->report_pages);
    }
    free(context);
}

static shoal_status join_locked(uint64_t id, struct table_file *file, struct context **joined,
                                struct planner **planner)
{
    void *current = backend_get_context();
    struct context *context = contexts;
    while (context && (context->runtime_context != current || context->id != id))
        context = context->next;
    const bool is_new = !context;
    if (is_new) {
        if (!(context = malloc(sizeof *context))) return out_of_memory();
        *context = (struct context){.next = contexts, .runtime_context = current, .id = id};
        contexts = context;
    }
    const shoal_status status = equip_handle(context, is_new, file, planner);
    if (status != shoal_status_success) {
        destroy_planner(*planner);
        *planner = NULL;
        if (is_new) destroy_context(context);
        return status;
    }
    context->handles++;
    *joined = context;
    return shoal_status_success;
}

/* Registered after the pools' handlers, so that a fork takes the two locks in the usual order. */
static void prepare_for_forks(void)
{
    pthread_atfork(lock_contexts, unlock_contexts, unlock_contexts);
}

shoal_status join_context(struct context **context, struct planner **planner)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    uint64_t id;
    struct table_file file;
    TRY(backend_identify_context(&id));
    TRY(read_table_file(environment_text(NULL, "TUNING_FILE"), &file));
    lock_contexts();
    const shoal_status status = join_locked(id, &file, context, planner);
    unlock_contexts();
    free_table_file(&file);
    return status;
}

void leave_context(struct context *context, struct planner *planner)
{
    lock_contexts();
    for (int i = 0; i < REPORTS_PER_HANDLE; i++)
        planner->reports[i].owner = 0;
    destroy_planner(planner);
    if (--context->handles == 0) {
        if (context->id)
            trim_pool(&context->pool);
        else
            destroy_context(context);
    }
    unlock_contexts();
}
