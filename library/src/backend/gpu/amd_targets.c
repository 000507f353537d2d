#include "backend/gpu/amd_targets.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "kernels/abi/registry.h"

static bool processor_matches(const char *target, const char *processor)
{
    static const struct {
        const char *name, *members;
    } generic_targets[] = {{"gfx9-generic", "gfx90[02469c]"}, {"gfx9-4-generic", "gfx9[45]?"},
                           {"gfx10-1-generic", "gfx101?"},    {"gfx10-3-generic", "gfx103?"},
                           {"gfx11-generic", "gfx11[05]?"},   {"gfx12-generic", "gfx120?"}};
    for (size_t i = 0; i < sizeof generic_targets / sizeof *generic_targets; i++)
        if (strcmp(target, generic_targets[i].name) == 0)
            return fnmatch(generic_targets[i].members, processor, 0) == 0;
    return strcmp(target, processor) == 0;
}

/* Code runs in either state of a mode that its target leaves out. */
static bool runs_on(char *target, const char *card)
{
    char processor[32], *rest;
    snprintf(processor, sizeof processor, "%.*s", (int)strcspn(card, ":"), card);
    if (!processor_matches(strtok_r(target, ":", &rest), processor)) return false;
    for (const char *mode; (mode = strtok_r(NULL, ":", &rest));)
        if (!strstr(card, mode)) return false;
    return true;
}

bool has_code_for(const char *targets, const char *card)
{
    char target[64];
    for (int length; sscanf(targets, "%63s%n", target, &length) == 1; targets += length)
        if (runs_on(target, card)) return true;
    return false;
}

/* This must agree with kernels/device/hip.h. */
unsigned amd_features(const char *processor)
{
    if (strcmp(processor, "gfx90a") == 0 || processor_matches("gfx9-4-generic", processor))
        return CDNA_FEATURES | MATRIX_F64;
    return strcmp(processor, "gfx908") == 0 ? CDNA_FEATURES : AMD_CARD;
}
