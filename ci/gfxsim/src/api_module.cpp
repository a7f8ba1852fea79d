// Code objects that a program loads itself, each for the device that is current.
#include "api_launch.h"
#include "bundle.h"
#include "stream.h"

struct ihipModuleSymbol_t {
    const Kernel* kernel;
    int device;
};

struct ihipModule_t {
    std::string file;
    std::unique_ptr<CodeObject> object;
    int device;
    std::map<std::string, ihipModuleSymbol_t> functions;
};

namespace {

// HIP 5.7 reads up to 5, and 6.4 up to 6. The exact releases that added them are estimates.
u32 newest_code_object_version() { return hip_is_before(5, 3) ? 4 : hip_is_before(6, 3) ? 5 : 6; }

hipModule_t load_module(const void* image) {
    BareObject bare = read_bare_object((const char*)image);
    if (bare.file.empty()) fatal("unimplemented: a module that is no bare code object");
    bool fits = !is_other_gpu(current_device) && simulated_target().runs(bare.target_id) && bare.version <= newest_code_object_version();
    require(fits, hip_is_before(6) ? hipErrorSharedObjectInitFailed : hipErrorNoBinaryForGpu);
    auto* module = new ihipModule_t{std::string(bare.file), nullptr, current_device, {}};
    module->object = std::make_unique<CodeObject>(module->file, simulated_target());
    for (auto& [name, kernel] : module->object->kernels) module->functions[name] = {&kernel, current_device};
    return module;
}

}  // namespace

API(hipModuleLoadData, (hipModule_t* module, const void* image), require(image), out(module) = load_module(image))
API(hipModuleGetFunction, (hipFunction_t* function, hipModule_t module, const char* name), {
    require(function && name && *name);
    require(module, hipErrorInvalidResourceHandle);
    require(module->functions.count(name), hipErrorNotFound);
    *function = &module->functions[name];
})
API(hipModuleLaunchKernel,
    (hipFunction_t f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned lds, hipStream_t stream, void** arguments, void** extra), {
    if (extra) fatal("unimplemented: arguments in `extra`");
    require(f, hipErrorInvalidImage);
    require(hip_is_before(6) || (gy <= 65536 && gz <= 65536));
    require(f->device == current_device && f->device == stream_of(stream).device, hipErrorInvalidDevice);
    // HIP 5.2 does not capture these launches, and 5.7 does.
    launch_kernel(*f->kernel, {gx, gy, gz}, {bx, by, bz}, arguments, lds, stream, !hip_is_before(5, 7));
})
