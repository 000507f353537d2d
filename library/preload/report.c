#include "report.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const reasons[OUTCOMES] = {[NOT_FASTER] = "not measured to be faster",
                                              [TURNED_OFF] = "turned off",
                                              [EMPTY] = "empty",
                                              [MATH_MODE] = "the math mode allows less precision",
                                              [UNKNOWN_VERSION] = "an unknown version of the library",
                                              [NO_DEVICE] = "no handle of ours for the device",
                                              [REFUSED] = "we refused the arguments"};

static void forget_the_parents_calls(void)
{
    for (int i = 0; i < family_count; i++)
        for (int outcome = 0; outcome < OUTCOMES; outcome++)
            families[i].calls[outcome] = 0;
}

__attribute__((constructor)) static void start_counting(void)
{
    pthread_atfork(NULL, NULL, forget_the_parents_calls);
}

__attribute__((destructor)) static void print_report(void)
{
    if (!getenv("SHOAL_RUN_REPORT")) return;
    bool has_heading = false;
    for (const struct family *family = families; family < families + family_count; family++) {
        unsigned long long left = 0;
        for (int reason = TAKEN + 1; reason < OUTCOMES; reason++)
            left += family->calls[reason];
        if (family->calls[TAKEN] + left == 0) continue;
        if (!has_heading)
            fprintf(stderr, "shoal-run: %s, process %d\n%-32s %10s %10s\n", program_invocation_short_name,
                    (int)getpid(), "routine", "taken", "left");
        has_heading = true;
        fprintf(stderr, "%-32s %10llu %10llu", family->name, family->calls[TAKEN], left);
        for (int reason = TAKEN + 1; reason < OUTCOMES; reason++)
            if (family->calls[reason])
                fprintf(stderr, "  (%llu: %s)", family->calls[reason], reasons[reason]);
        fputc('\n', stderr);
    }
}
