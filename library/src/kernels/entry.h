/* Follows each expanded template: makes it launchable, and describes it to the host. A utility defines
 * SHARED_BYTES and `arguments`; a family of job kernels also GROUPS, MAX_M, CHAINS and NEEDS. */

DEFINE_ENTRY(KERNEL)

#ifndef DEVICE_PASS
#ifdef __cplusplus
extern "C"
#endif
    const struct kernel KERNEL_RECORD = {KERNEL_NAME,
                                         VARIANT,
                                         OPERATION,
                                         (enum type)(IS_DOUBLE + 2 * IS_COMPLEX),
#ifdef TILE_M
                                         NEEDS,
                                         THREADS,
                                         SHARED_BYTES,
                                         GROUPS,
                                         TILE_M,
                                         TILE_N,
                                         MAX_M,
                                         CHAINS,
#else
                                     0,
                                     THREADS,
                                     SHARED_BYTES,
                                     1,
                                     0,
                                     0,
                                     0,
                                     false,
#endif
                                         sizeof(arguments),
                                         (const void *)KERNEL};
#endif
