//! What CUDA's driver has and ours lacks.

use super::lacking;
use crate::driver::DRIVER;

lacking! {
    NAMES: DRIVER;
    works {
        cuCtxRecordEvent cuCtxWaitEvent cuGraphAddBatchMemOpNode cuGraphAddChildGraphNode
        cuGraphAddDependencies cuGraphAddDependencies_v2 cuGraphAddEmptyNode
        cuGraphAddEventRecordNode cuGraphAddEventWaitNode cuGraphAddExternalSemaphoresSignalNode
        cuGraphAddExternalSemaphoresWaitNode cuGraphAddHostNode cuGraphAddKernelNode
        cuGraphAddKernelNode_v2 cuGraphAddMemAllocNode cuGraphAddMemFreeNode cuGraphAddMemcpyNode
        cuGraphAddMemsetNode cuGraphAddNode_v2 cuGraphBatchMemOpNodeSetParams cuGraphDestroyNode
        cuGraphEventRecordNodeSetEvent cuGraphEventWaitNodeSetEvent
        cuGraphExecBatchMemOpNodeSetParams cuGraphExecChildGraphNodeSetParams
        cuGraphExecEventRecordNodeSetEvent cuGraphExecEventWaitNodeSetEvent
        cuGraphExecExternalSemaphoresSignalNodeSetParams
        cuGraphExecExternalSemaphoresWaitNodeSetParams cuGraphExecHostNodeSetParams
        cuGraphExecKernelNodeSetParams_v2 cuGraphExecMemcpyNodeSetParams
        cuGraphExecMemsetNodeSetParams cuGraphExecNodeSetParams
        cuGraphExternalSemaphoresSignalNodeSetParams cuGraphExternalSemaphoresWaitNodeSetParams
        cuGraphHostNodeSetParams cuGraphKernelNodeSetParams_v2 cuGraphMemcpyNodeSetParams
        cuGraphMemsetNodeSetParams cuGraphNodeSetEnabled cuGraphNodeSetParams
        cuGraphRemoveDependencies_v2 cuGreenCtxRecordEvent cuGreenCtxWaitEvent
        cuMemBatchDecompressAsync cuMemcpy2DUnaligned_v2 cuMemcpy3DAsync_v2 cuMemcpy3DBatchAsync_v2
        cuMemcpy3DPeer cuMemcpy3DPeerAsync cuMemcpy3D_v2 cuMemcpyAtoA_v2 cuMemcpyAtoD_v2
        cuMemcpyAtoHAsync_v2 cuMemcpyAtoH_v2 cuMemcpyBatchAsync_v2 cuMemcpyDtoA_v2
        cuMemcpyHtoAAsync_v2 cuMemcpyHtoA_v2 cuMemsetD2D16Async cuMemsetD2D16_v2
        cuSignalExternalSemaphoresAsync cuStreamBatchMemOp_v2 cuStreamBeginCaptureToGraph
        cuStreamUpdateCaptureDependencies_v2 cuStreamWaitValue32_v2 cuStreamWaitValue64_v2
        cuStreamWriteValue32_v2 cuStreamWriteValue64_v2 cuSurfObjectCreate cuTensorMapEncodeIm2col
        cuTensorMapEncodeIm2colWide cuTensorMapEncodeTiled cuTexObjectCreate cuUserObjectCreate
        cuWaitExternalSemaphoresAsync
    }
    others {
        cuArray3DCreate_v2 cuArray3DGetDescriptor_v2 cuArrayCreate_v2 cuArrayDestroy
        cuArrayGetDescriptor_v2 cuArrayGetMemoryRequirements cuArrayGetPlane
        cuArrayGetSparseProperties cuCheckpointProcessCheckpoint
        cuCheckpointProcessGetRestoreThreadId cuCheckpointProcessGetState cuCheckpointProcessLock
        cuCheckpointProcessRestore cuCheckpointProcessUnlock cuCoredumpGetAttribute
        cuCoredumpGetAttributeGlobal cuCoredumpSetAttribute cuCoredumpSetAttributeGlobal
        cuCtxDisablePeerAccess cuCtxEnablePeerAccess cuCtxFromGreenCtx cuCtxGetDevResource
        cuCtxGetExecAffinity cuCtxGetId cuCtxResetPersistingL2Cache cuDestroyExternalMemory
        cuDestroyExternalSemaphore cuDevResourceGenerateDesc cuDevSmResourceSplitByCount
        cuDeviceGetByPCIBusId cuDeviceGetDevResource cuDeviceGetExecAffinitySupport
        cuDeviceGetGraphMemAttribute cuDeviceGetHostAtomicCapabilities cuDeviceGetLuid
        cuDeviceGetNvSciSyncAttributes cuDeviceGetP2PAtomicCapabilities cuDeviceGetP2PAttribute
        cuDeviceGetTexture1DLinearMaxWidth cuDeviceGraphMemTrim cuDeviceRegisterAsyncNotification
        cuDeviceSetGraphMemAttribute cuDeviceUnregisterAsyncNotification
        cuExternalMemoryGetMappedBuffer cuExternalMemoryGetMappedMipmappedArray
        cuFlushGPUDirectRDMAWrites cuFuncGetModule cuFuncGetName cuFuncGetParamInfo cuFuncIsLoaded
        cuFuncLoad cuGetExportTable cuGraphBatchMemOpNodeGetParams cuGraphChildGraphNodeGetGraph
        cuGraphConditionalHandleCreate cuGraphDebugDotPrint cuGraphEventRecordNodeGetEvent
        cuGraphEventWaitNodeGetEvent cuGraphExecGetFlags cuGraphExecUpdate_v2
        cuGraphExternalSemaphoresSignalNodeGetParams cuGraphExternalSemaphoresWaitNodeGetParams
        cuGraphGetEdges cuGraphGetEdges_v2 cuGraphGetNodes cuGraphGetRootNodes
        cuGraphHostNodeGetParams cuGraphInstantiateWithParams cuGraphInstantiate_v2
        cuGraphKernelNodeCopyAttributes cuGraphKernelNodeGetAttribute cuGraphKernelNodeGetParams_v2
        cuGraphKernelNodeSetAttribute cuGraphMemAllocNodeGetParams cuGraphMemFreeNodeGetParams
        cuGraphMemcpyNodeGetParams cuGraphMemsetNodeGetParams cuGraphNodeFindInClone
        cuGraphNodeGetDependencies_v2 cuGraphNodeGetDependentNodes_v2 cuGraphNodeGetEnabled
        cuGraphNodeGetType cuGraphReleaseUserObject cuGraphRetainUserObject
        cuGraphicsGLRegisterBuffer cuGraphicsGLRegisterImage cuGraphicsMapResources
        cuGraphicsResourceGetMappedMipmappedArray cuGraphicsResourceGetMappedPointer_v2
        cuGraphicsResourceSetMapFlags_v2 cuGraphicsSubResourceGetMappedArray
        cuGraphicsUnmapResources cuGraphicsUnregisterResource cuGreenCtxCreate cuGreenCtxDestroy
        cuGreenCtxGetDevResource cuGreenCtxGetId cuGreenCtxStreamCreate cuImportExternalMemory
        cuImportExternalSemaphore cuIpcCloseMemHandle cuIpcGetEventHandle cuIpcGetMemHandle
        cuIpcOpenEventHandle cuIpcOpenMemHandle_v2 cuKernelGetAttribute cuKernelGetFunction
        cuKernelGetLibrary cuKernelGetName cuKernelGetParamInfo cuKernelSetAttribute
        cuKernelSetCacheConfig cuLibraryEnumerateKernels cuLibraryGetGlobal cuLibraryGetKernel
        cuLibraryGetKernelCount cuLibraryGetManaged cuLibraryGetModule cuLibraryGetUnifiedFunction
        cuLibraryLoadData cuLibraryLoadFromFile cuLibraryUnload cuLinkAddData_v2 cuLinkAddFile_v2
        cuLinkComplete cuLinkCreate_v2 cuLinkDestroy cuLogsCurrent cuLogsDumpToFile
        cuLogsDumpToMemory cuLogsRegisterCallback cuLogsUnregisterCallback cuMemAdvise
        cuMemDiscardAndPrefetchBatchAsync cuMemDiscardBatchAsync cuMemExportToShareableHandle
        cuMemGetAccess cuMemGetAllocationPropertiesFromHandle cuMemGetDefaultMemPool
        cuMemGetHandleForAddressRange cuMemGetMemPool cuMemImportFromShareableHandle
        cuMemMapArrayAsync cuMemPoolExportPointer cuMemPoolExportToShareableHandle
        cuMemPoolGetAccess cuMemPoolImportFromShareableHandle cuMemPoolImportPointer
        cuMemPoolSetAccess cuMemPrefetchAsync cuMemPrefetchBatchAsync cuMemRangeGetAttribute
        cuMemRangeGetAttributes cuMemRetainAllocationHandle cuMemSetMemPool cuMipmappedArrayCreate
        cuMipmappedArrayDestroy cuMipmappedArrayGetLevel cuMipmappedArrayGetMemoryRequirements
        cuMipmappedArrayGetSparseProperties cuModuleEnumerateFunctions cuModuleGetFunctionCount
        cuModuleGetLoadingMode cuMulticastAddDevice cuMulticastBindAddr cuMulticastBindMem
        cuMulticastCreate cuMulticastGetGranularity cuMulticastUnbind cuOccupancyMaxActiveClusters
        cuOccupancyMaxPotentialClusterSize cuPointerSetAttribute cuStreamAddCallback
        cuStreamCopyAttributes cuStreamGetAttribute cuStreamGetCaptureInfo_v2
        cuStreamGetCaptureInfo_v3 cuStreamGetDevice cuStreamGetGreenCtx cuStreamSetAttribute
        cuSurfObjectDestroy cuSurfObjectGetResourceDesc cuTensorMapReplaceAddress cuTexObjectDestroy
        cuTexObjectGetResourceDesc cuTexObjectGetResourceViewDesc cuTexObjectGetTextureDesc
        cuUserObjectRelease cuUserObjectRetain
    }
}
