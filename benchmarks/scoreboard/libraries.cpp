#include "libraries.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>

#include <stdexcept>

#include "device.h"

namespace
{

constexpr int CUBLAS_MAJOR = CUDART_VERSION / 1000, CUSOLVER_MAJOR = CUBLAS_MAJOR - 1;

struct Library {
    std::string path;
    void *object = nullptr, *handle = nullptr;

    void open(const std::string &file, const std::string &description)
    {
        path = file;
        object = dlopen(path.c_str(), RTLD_LAZY);
        if (!object) throw std::runtime_error("cannot open " + description + ": " + dlerror());
    }

    void *find(const std::string &name) const
    {
        return object ? dlsym(object, name.c_str()) : nullptr;
    }

    void *require(const std::string &name) const
    {
        if (void *address = find(name)) return address;
        throw std::runtime_error(path + " has no function " + name);
    }

    template <class... Arguments> void set_up(const std::string &name, Arguments... arguments) const
    {
        if (const int status = call_address(require(name), arguments...))
            throw std::runtime_error(name + " of " + path + " failed with status " + std::to_string(status));
    }

    void create_handle(const std::string &create, const std::string &set_stream)
    {
        set_up(create, &handle);
        set_up(set_stream, handle, stream());
    }
};

Library cublas_library, cusolver_library, magma_library, shoal_library;

const char *path_in(const char *variable, const char *otherwise)
{
    const char *path = getenv(variable);
    return path && *path ? path : otherwise;
}

std::string capitalized(std::string name)
{
    name[0] = toupper(name[0]);
    return name;
}

void create_magma_queue()
{
    const int device = 0, line = 0;
    const void *cusparse_handle = nullptr;
    const char *function = "", *file = "";
    magma_library.set_up("magma_init");
    call_address<void>(magma_library.require("magma_queue_create_from_cuda_internal"), device, stream(),
                       cublas_library.handle, cusparse_handle, &magma_library.handle, function, file, line);
}

} // namespace

void open_libraries()
{
    cublas_library.open("libcublas.so." + std::to_string(CUBLAS_MAJOR), "cuBLAS");
    if (const char *path = path_in("MAGMA_SO", nullptr))
        magma_library.open(path, "MAGMA, which MAGMA_SO names");
    shoal_library.open(path_in("SHOAL_SO", "libshoal.so.1"), "shoalBLAS, which SHOAL_SO can name");

    stream(); /* if there is no device, CUDA says so better than a library's status */
    cublas_library.create_handle("cublasCreate_v2", "cublasSetStream_v2");
    if (magma_library.object) create_magma_queue();
    shoal_library.create_handle("shoal_create_handle", "shoal_set_stream");
}

Function cublas(const std::string &name)
{
    return {cublas_library.require("cublas" + capitalized(name)), cublas_library.handle, Function::NVIDIA};
}

bool cublas_has(const std::string &name)
{
    return cublas_library.find("cublas" + capitalized(name));
}

Function cusolver(const std::string &name)
{
    if (!cusolver_library.object) { /* most cases need none */
        cusolver_library.open("libcusolver.so." + std::to_string(CUSOLVER_MAJOR), "cuSOLVER");
        cusolver_library.create_handle("cusolverDnCreate", "cusolverDnSetStream");
    }
    return {cusolver_library.require("cusolverDn" + capitalized(name)), cusolver_library.handle,
            Function::NVIDIA};
}

Function magma_blas(const std::string &name)
{
    return {magma_library.find("magmablas_" + name), magma_library.handle, Function::MAGMA_BLAS};
}

Function magma_blas(const Case &test)
{
    if (test.layout == PLAIN) return {};
    return magma_blas(test.typed_routine() +
                      (test.layout == VBATCHED ? "_vbatched_max_nocheck" : "_batched"));
}

Function magma_lapack(const std::string &name)
{
    return {magma_library.find("magma_" + name), magma_library.handle, Function::MAGMA_LAPACK};
}

Function shoal(const std::string &name, Layout layout)
{
    const std::string suffix = layout == PLAIN ? "" : std::string("_") + LAYOUT_NAMES[layout];
    return {shoal_library.find("shoal_" + name + suffix), shoal_library.handle, Function::SHOAL};
}

Function shoal(const Case &test)
{
    return shoal(test.typed_routine(), test.layout);
}
