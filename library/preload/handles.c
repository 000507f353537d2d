#include "handles.h"

#include <pthread.h>
#include <stdatomic.h>

enum { STAND_INS = 16 };

static _Thread_local struct stand_in stand_ins[STAND_INS];
static _Thread_local unsigned next_to_reuse;

/* A handle belongs to a context. Once the vendor's is destroyed, one of another context may get its address.
 */
static atomic_uint epoch;

EXPORTED int cublasDestroy_v2(void *handle)
{
    epoch++;
    return ((int (*)(void *))vendors_own(&destructors[0]))(handle);
}

EXPORTED int cusolverDnDestroy(void *handle)
{
    epoch++;
    return ((int (*)(void *))vendors_own(&destructors[1]))(handle);
}

struct entry_point destructors[DESTRUCTORS] = {
    {"cublasDestroy_v2", &cublas, (void *)cublasDestroy_v2, NULL},
    {"cusolverDnDestroy", &cusolver, (void *)cusolverDnDestroy, NULL}};

static pthread_key_t thread_exit;

static void destroy_handles(void *array)
{
    for (struct stand_in *each = array; each < (struct stand_in *)array + STAND_INS; each++) {
        if (each->ours) shoal_destroy_handle(each->ours);
        *each = (struct stand_in){0};
    }
}

__attribute__((constructor)) static void create_key(void)
{
    pthread_key_create(&thread_exit, destroy_handles);
}

struct stand_in *find_stand_in(const void *theirs)
{
    int device;
    if (shoal_get_device(&device) != shoal_status_success) return NULL;
    for (struct stand_in *each = stand_ins; each < stand_ins + STAND_INS; each++)
        if (each->theirs == theirs && each->device == device) return each;

    struct card card;
    if (!identify_card(device, &card)) return NULL;
    struct stand_in *reused = &stand_ins[next_to_reuse++ % STAND_INS];
    *reused = (struct stand_in){theirs, device, epoch - 1, card, reused->ours};
    return reused;
}

shoal_handle handle_of(struct stand_in *stand_in)
{
    const unsigned now = epoch;
    if (stand_in->ours && stand_in->epoch == now) return stand_in->ours;
    /* The new one comes first, so that the device's kernels and scratch stay. */
    shoal_handle created;
    if (shoal_create_handle(&created) != shoal_status_success) return NULL;
    if (stand_in->ours) shoal_destroy_handle(stand_in->ours);
    pthread_setspecific(thread_exit, stand_ins);
    stand_in->epoch = now;
    return stand_in->ours = created;
}
