// <assert.h> for run-time compilers, which have `assert` built in and honour NDEBUG.
