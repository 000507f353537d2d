/* A function of a library, called with no prototype: each argument must have the size that the library
 * expects. A call lists its Sizes, Operands and Options once, and they are passed as its layout and its
 * library want them. */
#pragma once

#include <vector_types.h>

#include <functional>

#include "case.h"
#include "operands.h"

/* These return the library's status, which is 0 for success. */
using Work = std::function<int()>;
using WorkOnProblem = std::function<int(int problem)>;

template <class Result = int, class... Arguments> Result call_address(void *address, Arguments... arguments)
{
    return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
}

class Function
{
  public:
    /* MAGMA takes its queue last, and its BLAS returns no status. The others take their handle first. */
    enum Convention { NVIDIA, SHOAL, MAGMA_BLAS, MAGMA_LAPACK };

    void *address; /* null if the library lacks it */
    void *handle;
    Convention convention;

    template <class... Arguments> int operator()(Arguments... arguments) const
    {
        if (convention == MAGMA_LAPACK) return call_address(address, numbered(arguments)..., handle);
        if (convention != MAGMA_BLAS) return call_address(address, handle, numbered(arguments)...);
        call_address<void>(address, numbered(arguments)..., handle);
        return 0;
    }

    /* One call for the whole batch, or no work if the function is missing. A plain routine ignores the batch
     * count at the end of its arguments, so one list serves every layout. */
    template <class... Arguments> Work in(Layout layout, Arguments... arguments) const
    {
        if (!address) return nullptr;
        return [=, function = *this] {
            if (layout == BATCHED) return function(batched(arguments)...);
            if (layout == VBATCHED) return function(vbatched(arguments)...);
            return function(of_problem(0, arguments)...);
        };
    }

    /* A plain call on any one problem. */
    template <class... Arguments> WorkOnProblem on_problem(Arguments... arguments) const
    {
        return [=, function = *this](int problem) { return function(of_problem(problem, arguments)...); };
    }

  private:
    template <class T> auto numbered(T argument) const
    {
        if constexpr (std::is_same_v<T, Option>)
            return convention == NVIDIA ? argument.nvidia : argument.cblas;
        else
            return argument;
    }

    template <class T> static auto of_problem([[maybe_unused]] int problem, const T &argument)
    {
        if constexpr (std::is_same_v<T, Sizes>)
            return argument.on_host[problem];
        else if constexpr (std::is_same_v<T, Operand>)
            return argument.pointers_on_host[problem];
        else
            return argument;
    }

    template <class T> static auto batched(const T &argument)
    {
        if constexpr (std::is_same_v<T, Operand>)
            return argument.pointers;
        else
            return of_problem(0, argument);
    }

    template <class T> static auto vbatched(const T &argument)
    {
        if constexpr (std::is_same_v<T, Sizes>)
            return argument.on_device;
        else
            return batched(argument);
    }
};

/* MAGMA takes its scalars by value, so `make_work` is given a 1 of the C type that `type` stands for. */
template <class MakeWork> Work with_one_by_value(Type type, MakeWork make_work)
{
    if (type.precision == Precision::F32) return type.parts == 1 ? make_work(1.0f) : make_work(float2{1, 0});
    return type.parts == 1 ? make_work(1.0) : make_work(double2{1, 0});
}
