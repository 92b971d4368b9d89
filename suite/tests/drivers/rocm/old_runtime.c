// A ROCm 5.7 runtime with one device, as far as its properties go. It is compiled against that
// version's headers, so it fills and reads that version's struct.
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <string.h>

hipError_t hipRuntimeGetVersion(int* version) { return *version = HIP_VERSION, hipSuccess; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
    if (device != 0) return hipErrorInvalidDevice;
    memset(properties, 0, sizeof *properties);
    strcpy(properties->gcnArchName, "gfx908:xnack-");
    properties->warpSize = 64;
    properties->totalGlobalMem = 32ull << 30;
    properties->pageableMemoryAccessUsesHostPageTables = 7;
    return hipSuccess;
}

hipError_t hipChooseDevice(int* device, const hipDeviceProp_t* wanted) {
    return *device = wanted->multiProcessorCount + wanted->major, hipSuccess;
}

// No runtime of this version has this symbol. If one did, its version must still rule it out.
hipError_t hipGetDevicePropertiesR0600(void) { return hipErrorUnknown; }
