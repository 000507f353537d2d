/* The HIP types that several of these headers mention. C99 allows a typedef only once. */
#ifndef SHOAL_COMPAT_HIP_TYPES_H
#define SHOAL_COMPAT_HIP_TYPES_H

typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;

#endif
