/* Boost.Context's two primitives, which have had no C linkage since Boost 1.87. */
#include <boost/context/detail/fcontext.hpp>

namespace context = boost::context::detail;

extern "C" void *make_context(void *top, std::size_t bytes, void (*start)(context::transfer_t))
{
    return context::make_fcontext(top, bytes, start);
}

extern "C" context::transfer_t jump_context(void *to, void *message)
{
    return context::jump_fcontext(to, message);
}
