/* Device memory for the steps of a call that is several of ours. Work on one stream takes turns, so it can
 * share a buffer. None is freed before the list is, because a captured graph may still use it. */
#pragma once

#include <shoal/shoal.h>

struct buffer;

/* For work on the handle's stream. The list starts as null. */
shoal_status borrow_buffer(struct buffer **list, shoal_handle handle, size_t bytes, void **memory);
void release_buffers(struct buffer *list);
