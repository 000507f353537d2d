/* Follows each expanded template: makes it launchable, and describes it to the host. A utility defines
 * SHARED_BYTES and `arguments`; a template that takes a job also GROUPS, MAX_M and NEEDS. */

#ifdef TILE_M
#define PIECES GROUPS, TILE_M, TILE_N, MAX_M, CHAINS, SPLITS
#else
#define PIECES 1, 0, 0, 0, false, false
enum { NEEDS = 0 };
#endif

enum { ALL_NEEDS = NEEDS | CARD | (SPILLS && !SPILLS_SAFELY ? ANOTHER_COMPILER : 0) };

DEFINE_ENTRY(KERNEL)

#ifndef DEVICE_PASS
#ifdef __cplusplus
extern "C" const struct kernel KERNEL_RECORD;
#endif
#if HAS_TWIN && defined(__cplusplus)
extern "C" const struct kernel TWIN_RECORD;
#elif HAS_TWIN
extern const struct kernel TWIN_RECORD;
#endif
const struct kernel KERNEL_RECORD = {
    KERNEL_NAME, VARIANT,           TABLE_OPERATION,      TYPE,     ALL_NEEDS, THREADS, SHARED_BYTES,
    PIECES,      sizeof(arguments), (const void *)KERNEL, ROUNDING, TWIN};
#endif
#undef PIECES
