// Traps and the clock.
#pragma once

[[noreturn]] ANYWARP_ENGINE void __trap(const char* file = __builtin_FILE(),
                                        int line = __builtin_LINE()) {
    __anywarp::fail("trap", file, line);
}

[[noreturn]] ANYWARP_ENGINE void __brkpt(const char* file = __builtin_FILE(),
                                         int line = __builtin_LINE()) {
    __anywarp::fail("breakpoint", file, line);
}

// Nanoseconds: the cycles of a 1 GHz clock.
inline long long clock64() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}
