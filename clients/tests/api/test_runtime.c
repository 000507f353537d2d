/* Devices, memory, streams and copies. */
#include <string.h>

#include "harness/harness.h"

TEST(runtime, only_a_device_that_exists_can_be_chosen)
{
    int count, before, after;
    assert_success(shoal_get_device_count(&count));
    assert_success(shoal_get_device(&before));
    assert_status(shoal_set_device(count), shoal_status_invalid_value);
    assert_status(shoal_set_device(-1), shoal_status_invalid_value);
    assert_success(shoal_get_device(&after));
    assert_int_equal(after, before);
    assert_success(shoal_set_device(before));
    assert_contains("cuda hip cpu", shoal_backend_name());
}

TEST(runtime, no_bytes_are_null_and_too_many_are_an_error)
{
    shoal_status (*const allocators[])(void **, size_t) = {shoal_malloc, shoal_malloc_pinned};
    for (int i = 0; i < COUNT_OF(allocators); i++) {
        void *none = &none, *too_much = &too_much;
        assert_success(allocators[i](&none, 0));
        assert_status(allocators[i](&too_much, SIZE_MAX / 2), shoal_status_memory_error);
        assert_true(!none && !too_much);
        assert_status(allocators[i](NULL, 1), shoal_status_invalid_pointer);
    }
    assert_success(shoal_free(NULL));
    assert_success(shoal_free_pinned(NULL));
}

TEST(runtime, a_vector_copy_follows_both_increments)
{
    const short host[] = {1, -1, 2, -1, 3}, zeros[7] = {0}, spread[] = {1, 0, 0, 2, 0, 0, 3};
    short *device = on_device(zeros, sizeof zeros), all[7], packed[] = {0, 0, 0, 9};
    assert_success(shoal_set_vector(3, sizeof *host, host, 2, device, 3));
    assert_success(shoal_get_vector_64(7, sizeof *host, device, 1, all, 1));
    assert_memory_equal(all, spread, sizeof all);
    assert_success(shoal_get_vector(3, sizeof *host, device, 3, packed, 1));
    assert_memory_equal(packed, ((short[]){1, 2, 3, 9}), sizeof packed);
}

TEST(runtime, a_matrix_copy_leaves_the_padding_alone)
{
    const int host[] = {1, 2, -1, 3, 4}, nines[] = {9, 9, 9, 9, 9, 9};
    int *device = on_device(nines, sizeof nines), all[6], tight[4];
    assert_success(shoal_set_matrix_64(2, 2, sizeof *host, host, 3, device, 4));
    assert_success(shoal_get_matrix(3, 2, sizeof *host, device, 3, all, 3));
    assert_memory_equal(all, ((int[]){1, 2, 9, 9, 3, 4}), sizeof all);
    assert_success(shoal_get_matrix(2, 2, sizeof *host, device, 4, tight, 2));
    assert_memory_equal(tight, ((int[]){1, 2, 3, 4}), sizeof tight);
}

TEST(runtime, asynchronous_copies_are_ordered_on_their_stream)
{
    shoal_handle handle = new_handle();
    void *stream, *device, *pinned;
    assert_success(shoal_create_stream(&stream));
    assert_success(shoal_set_stream(handle, stream));
    assert_success(shoal_malloc(&device, 4));
    assert_success(shoal_malloc_pinned(&pinned, 9));
    char *text = memcpy(pinned, "abcd....", 9);
    assert_success(shoal_set_matrix_async(2, 2, 1, text, 2, device, 2, stream));
    assert_success(shoal_get_vector_async_64(2, 1, device, 2, text + 4, 3, stream));
    assert_success(shoal_synchronize(handle));
    assert_string_equal(text, "abcda..c");
    assert_success(shoal_free(device));
    assert_success(shoal_free_pinned(pinned));
    assert_success(shoal_destroy_stream(stream));
}

TEST(runtime, a_copy_checks_emptiness_then_sizes_then_pointers)
{
    const shoal_status size = shoal_status_invalid_size;
    char byte;
    assert_success(shoal_set_vector(0, -1, NULL, -1, NULL, -1));
    assert_status(shoal_set_vector(-1, 1, NULL, 1, NULL, 1), size);
    assert_status(shoal_set_vector(1, 0, NULL, 1, NULL, 1), size);
    assert_status(shoal_get_vector(1, 1, NULL, 0, NULL, 1), size);
    assert_status(shoal_get_vector(1, 1, NULL, 1, NULL, -1), size);
    assert_status(shoal_get_vector_64(INT64_MAX / 2, 8, &byte, 1, &byte, 1), size);
    assert_status(shoal_set_vector(1, 1, NULL, 1, &byte, 1), shoal_status_invalid_pointer);
    assert_success(shoal_set_matrix(-1, 0, -1, NULL, -1, NULL, -1));
    assert_success(shoal_get_matrix_async(0, -1, -1, NULL, -1, NULL, -1, NULL));
    assert_status(shoal_set_matrix(-1, 1, 1, NULL, 1, NULL, 1), size);
    assert_status(shoal_set_matrix(2, 1, 1, NULL, 1, NULL, 2), size);
    assert_status(shoal_get_matrix(2, 1, 1, NULL, 2, NULL, 1), size);
    assert_status(shoal_get_matrix(1, 1, 1, &byte, 1, NULL, 1), shoal_status_invalid_pointer);
    assert_string_equal(shoal_last_error(), "shoal_get_matrix: the destination is null");
}

TEST(runtime, fills_a_pointer_array_and_no_more)
{
    enum { COUNT = 5000 };
    static uintptr_t pointers[COUNT + 1];
    shoal_handle handle = new_handle();
    void *array = on_device(pointers, sizeof pointers);
    const shoal_stride strides[] = {7, 0, -3, INT64_C(1) << 32};
    for (int s = 0; s < COUNT_OF(strides); s++) {
        assert_success(shoal_fill_pointer_array(handle, array, array, 8, strides[s], COUNT));
        from_device(pointers, array, sizeof pointers);
        for (int64_t i = 0; i < COUNT; i++)
            assert_int_equal(pointers[i], (uintptr_t)array + i * strides[s] * 8);
        assert_int_equal(pointers[COUNT], 0);
    }
    assert_success(shoal_fill_pointer_array(handle, NULL, NULL, 8, 1, 0));
    assert_status(shoal_fill_pointer_array(handle, array, array, 8, 1, -1), shoal_status_invalid_size);
    assert_status(shoal_fill_pointer_array(handle, array, array, 8, INT64_MAX / 4, 2),
                  shoal_status_invalid_size);
    assert_status(shoal_fill_pointer_array(handle, NULL, array, 8, 1, 1), shoal_status_invalid_pointer);
}

TEST(runtime, a_batch_is_copied_without_its_padding)
{
    int values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, zeros[12] = {0};
    int *from = on_device(values, sizeof values), *to = on_device(zeros, sizeof zeros);
    void *sources = on_device((int *[]){from + 6, from}, 2 * sizeof(int *));
    void *targets = on_device((int *[]){to, to + 6}, 2 * sizeof(int *));
    shoal_handle handle = new_handle();
    assert_success(shoal_copy_matrix_batched(handle, 2, 2, sizeof(int), sources, 2, targets, 3, 2));
    from_device(zeros, to, sizeof zeros);
    assert_memory_equal(zeros, ((int[]){7, 8, 0, 9, 10, 0, 1, 2, 0, 3, 4, 0}), sizeof zeros);

    assert_status(shoal_copy_matrix_batched(handle, 2, 2, 4, sources, 1, targets, 3, 2),
                  shoal_status_invalid_size);
    assert_status(shoal_copy_matrix_batched(handle, 2, 2, 6, sources, 2, targets, 3, 2),
                  shoal_status_invalid_size);
    assert_status(shoal_copy_matrix_batched(handle, 2, INT64_MAX, 4, sources, 2, targets, 3, 2),
                  shoal_status_invalid_size);
    assert_status(shoal_shift_pointer_array(handle, targets, NULL, 4, 1, 2), shoal_status_invalid_pointer);
}
