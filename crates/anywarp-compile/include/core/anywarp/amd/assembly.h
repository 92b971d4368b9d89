// What AMD's compiler has no built-in function for, as assembly.
#pragma once

#include <anywarp/portable/rounding.h>

namespace __anywarp::amd {

// Hides where a value came from.
template <class Real> ANYWARP_FN Real opaque(Real x) {
    __asm__("" : "+v"(x));
    return x;
}

// The compiler puts no waits round assembly. The first here follows an earlier change of the mode, or
// on gfx11 a transcendental instruction whose result is an operand.
#if defined(__GFX11__)
#define ANYWARP_WAIT "s_waitcnt_depctr 0xfff"
#else
#define ANYWARP_WAIT "s_nop 1"
#endif

// The mode changes for one instruction. It is all one statement, since the compiler would move other
// arithmetic in between several. Register 1 is MODE: two bits for floats, and then two for doubles.
#define ANYWARP_IN_MODE(number, first_bit, instruction)                                            \
    __asm__(ANYWARP_WAIT "\n\ts_setreg_imm32_b32 hwreg(1, " first_bit ", 2), " number              \
            "\n\t" instruction "\n\ts_nop 0\n\ts_setreg_imm32_b32 hwreg(1, " first_bit ", 2), 0"   \
            : "=v"(result)                                                                         \
            : ANYWARP_OPERANDS)
#define ANYWARP_DIRECTED(Real, name, first_bit, instruction, ...)                                  \
    ANYWARP_FN Real name(__VA_ARGS__, rounding mode) {                                             \
        Real result;                                                                               \
        if (mode == rounding::ru) {                                                                \
            ANYWARP_IN_MODE("1", first_bit, instruction);                                          \
        } else if (mode == rounding::rd) {                                                         \
            ANYWARP_IN_MODE("2", first_bit, instruction);                                          \
        } else {                                                                                   \
            ANYWARP_IN_MODE("3", first_bit, instruction);                                          \
        }                                                                                          \
        return result;                                                                             \
    }

// Each rounds up, down or towards zero.
#define ANYWARP_OPERANDS "v"(a), "v"(b)
ANYWARP_DIRECTED(float, sum, "0", "v_add_f32 %0, %1, %2", float a, float b)
ANYWARP_DIRECTED(float, product, "0", "v_mul_f32 %0, %1, %2", float a, float b)
ANYWARP_DIRECTED(double, sum, "2", "v_add_f64 %0, %1, %2", double a, double b)
ANYWARP_DIRECTED(double, product, "2", "v_mul_f64 %0, %1, %2", double a, double b)
#undef ANYWARP_OPERANDS
#define ANYWARP_OPERANDS "v"(a), "v"(b), "v"(c)
ANYWARP_DIRECTED(float, fused, "0", "v_fma_f32 %0, %1, %2, %3", float a, float b, float c)
ANYWARP_DIRECTED(double, fused, "2", "v_fma_f64 %0, %1, %2, %3", double a, double b, double c)
#undef ANYWARP_OPERANDS
#undef ANYWARP_DIRECTED
#undef ANYWARP_IN_MODE
#undef ANYWARP_WAIT

// The number of this launch among those of its hardware queue.
extern "C" __attribute__((const)) u64 dispatch_id() __asm__("llvm.amdgcn.dispatch.id");

} // namespace __anywarp::amd
