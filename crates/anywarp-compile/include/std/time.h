// <time.h> for run-time compilers: clock, which they have built in.
#ifndef ANYWARP_STD_TIME_H
#define ANYWARP_STD_TIME_H

namespace std {
using ::clock;
using ::clock_t;
} // namespace std

#endif
