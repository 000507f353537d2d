/* Streams, held streams and graphs, in the same words for every back end. */
#pragma once

#include <shoal/shoal.h>
#include <stdbool.h>

/* A stream that is not ordered with the default one. It lasts until the test ends. */
void *new_stream(void);
void *stream_of(shoal_handle handle);

/* What is queued on the stream from now on stays there, as if behind a slow kernel, until it is released.
 * The release says whether the host has waited meanwhile, which on a GPU lasts up to `patience` seconds. */
void hold_stream(void *stream, double patience);
bool release_stream(void *stream);

/* A capture forbids every thread to do what would spoil it. A graph lasts until the test ends. */
struct graph;
void begin_capture(void *stream);
struct graph *end_capture(void *stream);
void replay(const struct graph *graph, void *stream);
void end_capture_and_discard(void *stream);

/* Takes all the device's free memory until the test ends, as frameworks do. */
void fill_device_memory(void);
size_t device_bytes_in_use(void);

#ifndef SHOAL_BACKEND_CPU
struct graph *instantiate_again(const struct graph *graph);
struct graph *nest_clone(const struct graph *graph); /* a graph whose one node is a clone of this one */
#endif
