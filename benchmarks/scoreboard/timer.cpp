#include "timer.h"

#include <algorithm>
#include <vector>

#include "device.h"
#include "inputs.h"

static cudaEvent_t create_event()
{
    cudaEvent_t event;
    check(cudaEventCreate(&event));
    return event;
}

double median_microseconds(const std::function<void()> &work, const std::function<void()> &restore)
{
    constexpr size_t FEWEST_CALLS = 3, MOST_CALLS = 11;
    constexpr float ENOUGH_MILLISECONDS = 250;
    static const cudaEvent_t start = create_event(), stop = create_event();

    std::vector<float> times;
    float total = 0;
    while (times.size() < FEWEST_CALLS || (times.size() < MOST_CALLS && total < ENOUGH_MILLISECONDS)) {
        restore();
        check(cudaStreamSynchronize(stream()));
        evict_inputs_from_cache(); /* the host queues the work meanwhile */
        check(cudaEventRecord(start, stream()));
        work();
        check(cudaEventRecord(stop, stream()));
        check(cudaEventSynchronize(stop));
        float milliseconds;
        check(cudaEventElapsedTime(&milliseconds, start, stop));
        times.push_back(milliseconds);
        total += milliseconds;
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2] * 1e3;
}
