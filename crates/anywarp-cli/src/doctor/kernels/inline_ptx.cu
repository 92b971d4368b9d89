#include "rows.h"

KERNEL {
    unsigned v = in[THREAD], result;
    asm("brev.b32 %0, %1;" : "=r"(result) : "r"(v));
    ROW(0) = result;
    asm("mad.hi.u32 %0, %1, %1, 9;" : "=r"(result) : "r"(v));
    ROW(1) = result;
    asm volatile("shfl.sync.bfly.b32 %0, %1, 6, 31, 0xffffffff;" : "=r"(result) : "r"(v));
    ROW(2) = result;
}
