/* Times a call between device events, with a cold L2 cache. */
#pragma once

#include <functional>

/* `restore` puts back what `work` overwrites, outside the timed span. */
double median_microseconds(const std::function<void()> &work, const std::function<void()> &restore);
