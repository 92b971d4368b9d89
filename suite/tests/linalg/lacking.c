// A cuSPARSE and a cuBLAS that lack nearly everything. Of the routines, they export only two, and
// refuse every case of those.

int cusparseGetProperty(int which, int* value) { return *value = which == 0 ? 12 : 1, 0; }
int cusparseCreate(void** handle) { return *handle = handle, 0; }
int cusparseDestroy(void) { return 0; }
int cusparseSetStream(void) { return 0; }
int cusparseCreateMatDescr(void** made) { return *made = made, 0; }
int cusparseDestroyMatDescr(void) { return 0; }
int cusparseDbsrmv(void) { return 10; }

int cublasGetProperty(int which, int* value) { return *value = which == 0 ? 12 : 2, 0; }
int cublasCreate_v2(void** handle) { return *handle = handle, 0; }
int cublasDestroy_v2(void) { return 0; }
int cublasSetStream_v2(void) { return 0; }
int cublasDscal_v2(void) { return 15; }
