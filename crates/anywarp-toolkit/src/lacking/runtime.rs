//! What CUDA's runtime has and ours lacks.

use super::lacking;
use crate::runtime::RUNTIME;

lacking! {
    NAMES: RUNTIME;
    works {
        cudaGraphAddExternalSemaphoresSignalNode cudaGraphAddExternalSemaphoresWaitNode
        cudaGraphAddMemAllocNode cudaGraphAddMemFreeNode cudaGraphAddMemcpyNodeFromSymbol
        cudaGraphAddMemcpyNodeToSymbol cudaGraphAddNode cudaGraphDestroyNode
        cudaGraphEventRecordNodeSetEvent cudaGraphEventWaitNodeSetEvent
        cudaGraphExecChildGraphNodeSetParams cudaGraphExecEventRecordNodeSetEvent
        cudaGraphExecEventWaitNodeSetEvent cudaGraphExecExternalSemaphoresSignalNodeSetParams
        cudaGraphExecExternalSemaphoresWaitNodeSetParams cudaGraphExecMemcpyNodeSetParamsFromSymbol
        cudaGraphExecMemcpyNodeSetParamsToSymbol cudaGraphExecNodeSetParams
        cudaGraphExternalSemaphoresSignalNodeSetParams cudaGraphExternalSemaphoresWaitNodeSetParams
        cudaGraphMemcpyNodeSetParamsFromSymbol cudaGraphMemcpyNodeSetParamsToSymbol
        cudaGraphNodeSetEnabled cudaGraphNodeSetParams cudaGraphRemoveDependencies
        cudaMemcpy2DArrayToArray cudaMemcpy3DBatchAsync cudaMemcpy3DPeer cudaMemcpy3DPeerAsync
        cudaMemcpyBatchAsync cudaSignalExternalSemaphoresAsync cudaStreamBeginCaptureToGraph
        cudaStreamUpdateCaptureDependencies cudaUserObjectCreate cudaWaitExternalSemaphoresAsync
    }
    others {
        cudaArrayGetMemoryRequirements cudaArrayGetPlane cudaArrayGetSparseProperties
        cudaDestroyExternalMemory cudaDestroyExternalSemaphore cudaDeviceFlushGPUDirectRDMAWrites
        cudaDeviceGetByPCIBusId cudaDeviceGetGraphMemAttribute cudaDeviceGetHostAtomicCapabilities
        cudaDeviceGetNvSciSyncAttributes cudaDeviceGetP2PAtomicCapabilities
        cudaDeviceGetP2PAttribute cudaDeviceGetTexture1DLinearMaxWidth cudaDeviceGraphMemTrim
        cudaDeviceRegisterAsyncNotification cudaDeviceSetGraphMemAttribute
        cudaDeviceUnregisterAsyncNotification cudaExternalMemoryGetMappedBuffer
        cudaExternalMemoryGetMappedMipmappedArray cudaFreeMipmappedArray cudaFuncGetName
        cudaFuncGetParamInfo cudaGLGetDevices cudaGetExportTable cudaGetKernel
        cudaGetMipmappedArrayLevel cudaGetSurfaceObjectResourceDesc cudaGetTextureObjectResourceDesc
        cudaGetTextureObjectResourceViewDesc cudaGetTextureObjectTextureDesc
        cudaGraphChildGraphNodeGetGraph cudaGraphConditionalHandleCreate cudaGraphDebugDotPrint
        cudaGraphEventRecordNodeGetEvent cudaGraphEventWaitNodeGetEvent cudaGraphExecGetFlags
        cudaGraphExternalSemaphoresSignalNodeGetParams cudaGraphExternalSemaphoresWaitNodeGetParams
        cudaGraphGetEdges cudaGraphGetRootNodes cudaGraphHostNodeGetParams
        cudaGraphInstantiateWithParams cudaGraphKernelNodeCopyAttributes
        cudaGraphKernelNodeGetAttribute cudaGraphKernelNodeGetParams cudaGraphKernelNodeSetAttribute
        cudaGraphMemAllocNodeGetParams cudaGraphMemFreeNodeGetParams cudaGraphMemcpyNodeGetParams
        cudaGraphMemsetNodeGetParams cudaGraphNodeFindInClone cudaGraphNodeGetDependencies
        cudaGraphNodeGetDependentNodes cudaGraphNodeGetEnabled cudaGraphReleaseUserObject
        cudaGraphRetainUserObject cudaGraphicsGLRegisterBuffer cudaGraphicsGLRegisterImage
        cudaGraphicsMapResources cudaGraphicsResourceGetMappedMipmappedArray
        cudaGraphicsResourceGetMappedPointer cudaGraphicsResourceSetMapFlags
        cudaGraphicsSubResourceGetMappedArray cudaGraphicsUnmapResources
        cudaGraphicsUnregisterResource cudaImportExternalMemory cudaImportExternalSemaphore
        cudaIpcCloseMemHandle cudaIpcGetEventHandle cudaIpcGetMemHandle cudaIpcOpenEventHandle
        cudaIpcOpenMemHandle cudaKernelSetAttributeForDevice cudaLibraryEnumerateKernels
        cudaLibraryGetGlobal cudaLibraryGetKernel cudaLibraryGetKernelCount cudaLibraryGetManaged
        cudaLibraryGetUnifiedFunction cudaLibraryLoadData cudaLibraryLoadFromFile cudaLibraryUnload
        cudaLogsCurrent cudaLogsDumpToFile cudaLogsDumpToMemory cudaLogsRegisterCallback
        cudaLogsUnregisterCallback cudaMallocMipmappedArray cudaMemDiscardAndPrefetchBatchAsync
        cudaMemDiscardBatchAsync cudaMemGetDefaultMemPool cudaMemGetMemPool cudaMemPoolExportPointer
        cudaMemPoolExportToShareableHandle cudaMemPoolGetAccess cudaMemPoolImportFromShareableHandle
        cudaMemPoolImportPointer cudaMemPrefetchBatchAsync cudaMemRangeGetAttribute
        cudaMemRangeGetAttributes cudaMemSetMemPool cudaMipmappedArrayGetMemoryRequirements
        cudaMipmappedArrayGetSparseProperties cudaOccupancyMaxActiveClusters
        cudaOccupancyMaxPotentialClusterSize cudaSetValidDevices cudaStreamCopyAttributes
        cudaStreamGetAttribute cudaUserObjectRelease cudaUserObjectRetain
    }
}
