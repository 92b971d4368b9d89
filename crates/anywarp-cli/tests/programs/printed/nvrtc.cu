// NVRTC, with its errors.
#include "show.h"

#include <cuda.h>
#include <nvrtc.h>

#include <string>

const char* SOURCE = R"(
#include "bias.h"
__device__ float offsets[2] = {10, 20};
namespace ops {
template <class T> __global__ void scale(T* x, char by, double more) { x[threadIdx.x] = x[threadIdx.x] * by + more + BIAS + offsets[threadIdx.x]; }
}
extern "C" __global__ void root(float* x) { *x = cbrtf(*x) + EXTRA; }
)";

std::string compile(std::string& symbol) {
    nvrtcProgram program;
    const char *header = "#define BIAS 100", *name = "bias.h", *options[] = {"-DEXTRA=1", "--gpu-architecture=compute_80"}, *wrong = "--no-such", *found;
    size_t bytes;
    MUST(nvrtcCreateProgram(&program, "int broken(", "broken.cu", 0, nullptr, nullptr));
    SHOW(nvrtcCompileProgram(program, 1, &wrong));
    SHOW(nvrtcCompileProgram(program, 0, nullptr));
    MUST(nvrtcGetProgramLogSize(program, &bytes));
    std::string text(bytes, 0);
    SHOW(nvrtcGetProgramLog(program, &text[0]), text.find("broken.cu") != text.npos);
    SHOW(nvrtcDestroyProgram(&program));
    SHOW(nvrtcCompileProgram(nullptr, 0, nullptr));
    MUST(nvrtcCreateProgram(&program, SOURCE, "good.cu", 1, &header, &name) || nvrtcAddNameExpression(program, "ops::scale<float>"));
    SHOW(nvrtcGetLoweredName(program, "ops::scale<float>", &found));
    MUST(nvrtcCompileProgram(program, 2, options) || nvrtcGetPTXSize(program, &bytes));
    SHOW(nvrtcGetLoweredName(program, "ops::scale<int>", &found));
    MUST(nvrtcGetLoweredName(program, "ops::scale<float>", &found));
    std::puts((symbol = found).c_str());
    text.resize(bytes);
    MUST(nvrtcGetPTX(program, &text[0]));
    return text;
}

int main() {
    CUmodule module;
    CUfunction scale, root;
    std::string symbol, ptx = compile(symbol);
    float* x = uploaded<float>({5.5, 2});
    char by = 3;
    double more = 0.5;
    void* params[] = {&x, &by, &more};
    MUST(cuModuleLoadData(&module, ptx.c_str()) || cuModuleGetFunction(&scale, module, symbol.c_str()) || cuModuleGetFunction(&root, module, "root"));
    MUST(cuLaunchKernel(scale, 1, 1, 1, 2, 1, 1, 0, 0, params, nullptr) || cuLaunchKernel(root, 1, 1, 1, 1, 1, 1, 0, 0, params, nullptr));
    std::printf("%.3f %.3f\n", fetched(x, 2)[0], fetched(x, 2)[1]);
}
