// Where C++ leaves a result open and a GPU doesn't. The host's compiler is told to call these in
// place of the operation. It can't be given the GPU's value, so the launch ends.
#pragma once

namespace __anywarp {

struct source_location {
    const char* file;
    unsigned line, column;
};

#define ANYWARP_LIMIT(name, what)                                                                  \
    ANYWARP_HOOK(void, __ubsan_handle_##name, const source_location* place) {                      \
        fail(what, "the reference engine can't give a GPU's result here; clang lifts this limit",  \
             place->file, place->line);                                                            \
    }

ANYWARP_LIMIT(divrem_overflow_abort, "integer division by zero")
ANYWARP_LIMIT(float_cast_overflow_abort, "cast of a float that the integer type can't hold")
ANYWARP_LIMIT(shift_out_of_bounds_abort, "shift by a negative count, or by the type's width or more")
ANYWARP_LIMIT(missing_return, "missing `return` at the end of a function")

#undef ANYWARP_LIMIT

} // namespace __anywarp
