#include "offer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "handles.h"

/* Read once, since a program may change its environment while other threads call. */
static const char *turned_off;
static bool takes_all;

__attribute__((constructor)) static void read_options(void)
{
    const char *list = getenv("SHOAL_RUN_OFF");
    turned_off = list ? strdup(list) : NULL;
    takes_all = getenv("SHOAL_RUN_ALL") != NULL;
}

/* A routine's name stands for its batched family too. */
static bool is_turned_off(const char *family)
{
    for (const char *name = turned_off; name && *name; name += *name == ',') {
        const size_t length = strcspn(name, ",");
        if (strncmp(name, family, length) == 0 &&
            (!family[length] || strcmp(family + length, "_batched") == 0))
            return true;
        name += length;
    }
    return false;
}

static bool ask(struct entry_point *getter, void *handle, void *answer)
{
    int (*get)(void *, void *) = (int (*)(void *, void *))known_function(getter);
    return get && get(handle, answer) == 0;
}

static bool allows_less_precision(const struct offer *offer)
{
    enum { CUBLAS_FLAGS = 16, PEDANTIC = 2, TF32 = 3, CUSOLVER_DEFAULT = 1 };
    int mode;
    if (!ask(offer->vendor->get_math_mode, offer->handle, &mode)) return false; /* it has no modes */
    if (offer->vendor == &cusolver) return mode != CUSOLVER_DEFAULT;
    mode &= ~CUBLAS_FLAGS;
    return mode != 0 && mode != PEDANTIC && !(mode == TF32 && offer->is_double);
}

static enum outcome decide(const struct offer *offer, shoal_handle *ours)
{
    const struct vendor *vendor = offer->vendor;
    if (is_turned_off(offer->family->name)) return TURNED_OFF;
    if (offer->is_empty) return EMPTY; /* the vendor's checks and `info` are its own there */
    if (!known_function(vendor->get_stream)) return UNKNOWN_VERSION;
    void *stream;
    int pointer_mode = shoal_pointer_mode_host;
    if (!ask(vendor->get_stream, offer->handle, &stream) ||
        (offer->place_of_info != NOWHERE && !offer->info) ||
        (vendor->get_pointer_mode && !ask(vendor->get_pointer_mode, offer->handle, &pointer_mode)))
        return REFUSED;
    if (allows_less_precision(offer)) return MATH_MODE;

    struct stand_in *stand_in = find_stand_in(offer->handle);
    if (!stand_in) return NO_DEVICE;
    if (!takes_all && !is_faster(stand_in->card, offer->family->name, offer->size)) return NOT_FASTER;
    *ours = handle_of(stand_in);
    const bool is_ready =
        *ours && shoal_set_stream(*ours, stream) == shoal_status_success &&
        shoal_set_pointer_mode(*ours, (shoal_pointer_mode)pointer_mode) == shoal_status_success;
    return is_ready ? TAKEN : NO_DEVICE;
}

shoal_handle accept_offer(const struct offer *offer)
{
    shoal_handle ours = NULL;
    const enum outcome outcome = decide(offer, &ours);
    if (outcome == TAKEN) return ours;
    offer->family->calls[outcome]++;
    return NULL;
}

bool is_settled(const struct offer *offer, shoal_handle ours, shoal_status status, int *vendors_status)
{
    /* After an error of the runtime, part of the work may be queued, and doing it again would be wrong. */
    const bool is_refused = status != shoal_status_success && status != shoal_status_internal_error &&
                            status != shoal_status_check_numerics_fail;
    offer->family->calls[is_refused ? REFUSED : TAKEN]++;
    if (is_refused) return false;

    void *stream;
    if (offer->place_of_info == ON_HOST) *offer->info = 0;
    if (offer->place_of_info == ON_DEVICE && status == shoal_status_success) {
        status = shoal_get_stream(ours, &stream);
        if (status == shoal_status_success)
            status = shoal_memset_async(offer->info, 0, sizeof *offer->info, stream);
    }
    if (status != shoal_status_success) fprintf(stderr, "shoal-run: %s\n", shoal_last_error());
    *vendors_status = status == shoal_status_success ? 0 : offer->vendor->execution_failed;
    return true;
}
