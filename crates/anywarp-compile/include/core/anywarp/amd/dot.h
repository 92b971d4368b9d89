// The sum of four products of bytes, by AMD's instruction where the GPU has one for those signs.
#pragma once

#include <anywarp/base.h>

namespace __anywarp::amd {

template <bool IsLeftSigned, bool IsRightSigned> ANYWARP_FN u32 dot4(u32 a, u32 b, u32 total) {
#if __has_builtin(__builtin_amdgcn_sudot4)
    return __builtin_amdgcn_sudot4(IsLeftSigned, a, IsRightSigned, b, total, false);
#endif
#if __has_builtin(__builtin_amdgcn_sdot4)
    if (IsLeftSigned && IsRightSigned) return __builtin_amdgcn_sdot4(a, b, total, false);
#endif
#if __has_builtin(__builtin_amdgcn_udot4)
    if (!IsLeftSigned && !IsRightSigned) return __builtin_amdgcn_udot4(a, b, total, false);
#endif
    auto byte = [](u32 word, bool is_signed) { return is_signed ? (signed char)word : int(u8(word)); };
    for (int at = 0; at < 32; at += 8) total += byte(a >> at, IsLeftSigned) * byte(b >> at, IsRightSigned);
    return total;
}

} // namespace __anywarp::amd
