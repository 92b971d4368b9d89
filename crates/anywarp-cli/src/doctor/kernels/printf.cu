#include "rows.h"

KERNEL {
    if (THREAD == 3) printf("%s %u: %d %x %.2f\n", "thread", THREAD, -7, 0xbeef, 2.5);
    if (THREAD == 200) printf("thread %u: %lld\n", THREAD, 1ll << 33);
    ROW(0) = in[THREAD];
}
