#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "backend/gpu/runtime.h"

/* Virtual architectures, numbered as in compute_80. The code decides what a kernel may use, not the card. */
enum { TURING = 75, AMPERE = 80, HOPPER = 90 };

enum { MAX_DEVICES = 64 };
static atomic_bool overlaps_launches[MAX_DEVICES];

const char *backend_name(void)
{
    return "cuda";
}

/* The runtime has no words for contexts and tensor maps. It loads the driver itself, so the library need not
 * link it. */
static struct {
    int (*get_current)(void **context);
    int (*set_current)(void *context);
    int (*get_id)(void *context, unsigned long long *id);
    int (*encode_tiled)(struct tensor_map *map, int type, uint32_t rank, void *base, const uint64_t *sizes,
                        const uint64_t *pitches, const uint32_t *box, const uint32_t *steps, int interleave,
                        int swizzle, int promotion, int fill);
} driver;

static void find_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!library) return;
    *(void **)&driver.get_current = dlsym(library, "cuCtxGetCurrent");
    *(void **)&driver.set_current = dlsym(library, "cuCtxSetCurrent");
    *(void **)&driver.get_id = dlsym(library, "cuCtxGetId");
    *(void **)&driver.encode_tiled = dlsym(library, "cuTensorMapEncodeTiled");
}

void *backend_get_context(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_driver);
    void *context = NULL;
    return driver.get_current && driver.get_current(&context) == 0 ? context : NULL;
}

/* The two interfaces give their errors the same numbers. */
shoal_status backend_set_context(void *context)
{
    return gpu_check((cudaError_t)driver.set_current(context), "select the handle's context");
}

shoal_status backend_identify_context(uint64_t *id)
{
    /* Unlike cudaSetDevice, this keeps a context that is current. */
    TRY(gpu_check(RELAXED(cudaFree(NULL)), "start the runtime"));
    void *context = backend_get_context();
    unsigned long long number = 0;
    TRY(gpu_check(driver.get_id ? (cudaError_t)driver.get_id(context, &number) : cudaErrorInsufficientDriver,
                  "identify the context"));
    *id = number + 1;
    return shoal_status_success;
}

shoal_status backend_stream_id(void *stream, uint64_t *id)
{
    unsigned long long number = 0;
    TRY(gpu_check(RELAXED(cudaStreamGetId(stream, &number)), "use the stream"));
    *id = number;
    return shoal_status_success;
}

bool backend_tie_to_graph(void *stream, void (*gone)(void *), void *argument)
{
    enum cudaStreamCaptureStatus status;
    cudaGraph_t graph = NULL;
    cudaUserObject_t object;
#if CUDART_VERSION >= 13000
    cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, NULL, NULL, NULL);
#else
    cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, NULL, NULL);
#endif
    return graph &&
           cudaUserObjectCreate(&object, argument, gone, 1, cudaUserObjectNoDestructorSync) == cudaSuccess &&
           cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove) == cudaSuccess;
}

static shoal_status check_loading(cudaError_t error)
{
    return gpu_check(error == cudaErrorInvalidDeviceFunction ? GPU_ERROR_NO_CODE : error, "load the kernels");
}

/* Which of the build's architectures the runtime picks for the current device. */
static shoal_status find_code_version(int *version)
{
    struct cudaFuncAttributes attributes = {0};
    const cudaError_t error = RELAXED(cudaFuncGetAttributes(&attributes, kernels[0]->entry));
    *version = attributes.ptxVersion;
    return check_loading(error);
}

shoal_status backend_describe(int ordinal, struct device *device)
{
    struct cudaDeviceProp card;
    TRY(gpu_check(cudaGetDeviceProperties(&card, ordinal), "query the device"));
    const int capability = 10 * card.major + card.minor;

    int code = 0;
    const shoal_status status = find_code_version(&code);
    if (status == shoal_status_arch_mismatch)
        return fail(status,
                    "this build has no code for the %s (sm_%d), only for %s: rebuild with "
                    "-DCMAKE_CUDA_ARCHITECTURES=%d",
                    card.name, capability, SHOAL_ARCHITECTURES, capability);
    TRY(status);
    if (ordinal < MAX_DEVICES) overlaps_launches[ordinal] = code >= HOPPER;

    *device = (struct device){.ordinal = ordinal,
                              .processors = card.multiProcessorCount,
                              .cooperative_blocks = card.cooperativeLaunch ? card.multiProcessorCount : 0,
                              .warp = card.warpSize,
                              .shared_bytes = (int)card.sharedMemPerBlockOptin,
                              .features = code >= AMPERE   ? AMPERE_FEATURES
                                          : code >= TURING ? MATRIX_F16
                                                           : 0};
    if (code == HOPPER && capability == HOPPER) device->features |= SM_90A;
    snprintf(device->name, sizeof device->name, "%s", card.name);
    /* A card's tuning table does not hold for the code of an older generation. */
    if (code / 10 == card.major)
        snprintf(device->architecture, sizeof device->architecture, "sm_%d", capability);
    else
        snprintf(device->architecture, sizeof device->architecture, "compute_%d", code);
    return shoal_status_success;
}

shoal_status backend_load(const struct kernel *kernel, int *resident_blocks)
{
    TRY(check_loading(RELAXED(cudaFuncSetAttribute(kernel->entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                   kernel->shared_bytes))));
    return check_loading(RELAXED(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        resident_blocks, kernel->entry, kernel->threads, (size_t)kernel->shared_bytes)));
}

struct share_of_kernels {
    const struct kernel *const *first, *const *end;
    void *context;
};

static void *load_share(void *argument)
{
    const struct share_of_kernels *share = argument;
    int unused;
    if (backend_set_context(share->context) != shoal_status_success) return NULL;
    for (const struct kernel *const *kernel = share->first; kernel < share->end; kernel++) {
        backend_load(*kernel, &unused);
        if ((*kernel)->twin) backend_load((*kernel)->twin, &unused);
    }
    return NULL;
}

/* Much of a unit's loading takes no lock in the driver. Four threads halve the time, and more gain nothing.
 */
void backend_preload(const struct kernel *const *list, int count)
{
    enum { LOADERS = 4 };
    struct share_of_kernels shares[LOADERS];
    pthread_t threads[LOADERS];
    int started = 0;
    for (int i = 0; i < LOADERS; i++) {
        shares[i] = (struct share_of_kernels){list + i * count / LOADERS, list + (i + 1) * count / LOADERS,
                                              backend_get_context()};
        if (shares[i].context && pthread_create(&threads[started], NULL, load_share, &shares[i]) == 0)
            started++;
    }
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

bool backend_map_tensor(struct tensor_map *map, const struct tensor *tensor)
{
    enum { OF_BYTES = 0, NOT_INTERLEAVED = 0, SWIZZLE_128 = 3, FETCH_128_TO_L2 = 2, FILL_WITH_ZEROS = 0 };
    const uint32_t box[] = {LINE_BYTES, (uint32_t)tensor->box_lines, 1}, steps[] = {1, 1, 1};
    return driver.encode_tiled &&
           driver.encode_tiled(map, OF_BYTES, 3, tensor->base, tensor->sizes, tensor->pitches, box, steps,
                               NOT_INTERLEAVED, SWIZZLE_128, FETCH_128_TO_L2, FILL_WITH_ZEROS) == 0;
}

static bool can_overlap(void)
{
    int ordinal;
    return cudaGetDevice(&ordinal) == cudaSuccess && ordinal < MAX_DEVICES && overlaps_launches[ordinal];
}

shoal_status backend_launch(const struct kernel *kernel, int blocks, const void *arguments, enum order order,
                            void *stream)
{
    cudaLaunchAttribute overlap = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                   .val.programmaticStreamSerializationAllowed = 1};
    cudaLaunchAttribute cooperation = {.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};
    const bool cooperates = kernel->needs & COOPERATIVE_LAUNCH;
    const cudaLaunchConfig_t launch = {.gridDim = {(unsigned)blocks, 1, 1},
                                       .blockDim = {(unsigned)kernel->threads, 1, 1},
                                       .dynamicSmemBytes = (size_t)kernel->shared_bytes,
                                       .stream = stream,
                                       .attrs = cooperates ? &cooperation : &overlap,
                                       .numAttrs = cooperates || can_overlap()};
    bool is_beside = order == BESIDE;
    void *parameters[] = {&is_beside, (void *)arguments};
    return gpu_check(cudaLaunchKernelExC(&launch, kernel->entry, parameters), "launch a kernel");
}
