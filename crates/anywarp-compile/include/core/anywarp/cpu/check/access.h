// The check of one memory access. Only what is plainly right is decided here; the rest is left to
// the checker in Rust, through `ask`.
#pragma once

namespace __anywarp::check {

// Whether the running thread is known to come after the access `s`, by program order or a barrier.
template <bool Shared> ANYWARP_CHECKER_INLINE bool follows(const checker& c, stamp s) {
    if (__builtin_expect(s < (Shared ? c.barrier : c.launch_start), true)) return true;
    if (s == c.me) return true;
    if (!Shared && s >= c.block_start && s < c.barrier) return true;
    const stamp difference = s ^ c.me;
    return (difference & thread_bits) == 0 && difference >> 32 == 0;
}

ANYWARP_CHECKER_INLINE bool follows_in_warp(const checker& c, stamp s) {
    const bool same_warp = ((s ^ c.me) & ~(pass_bits | other_lanes | (warpSize - 1))) == 0;
    return same_warp && s < c.warp_barrier[s % max_threads / warpSize];
}

// One stamp for both the earlier read `s`, which the running thread isn't ordered after, and this
// thread's own read. Another block's read stays, since no barrier of this block can order it.
ANYWARP_CHECKER_INLINE stamp with_my_read(const checker& c, stamp s) {
    if ((s ^ c.me) >> 32) return s;
    const bool same_warp = ((s ^ c.me) & thread_bits & ~(other_lanes | (warpSize - 1))) == 0;
    return c.me | (same_warp ? other_lanes : other_warps);
}

ANYWARP_CHECKER_INLINE cell& cell_at(const span& s, size_t address) {
    const size_t plane = s.bytes / 4 + 2;
    return s.shadow[address % 4 * plane + (address / 4 - s.base / 4)];
}

// Handles the usual case of a plain access to one word, or returns false.
template <kind K, bool Shared>
ANYWARP_CHECKER_INLINE bool touch_quickly(checker& c, cell& at, size_t address) {
    const stamp write = at.write, read = at.read;
    if (!follows<Shared>(c, write)) return false;
    if (K == kind::write) {
        if (!follows<Shared>(c, read)) return false;
        if (!Shared) c.writing = address;
        at.write = c.me;
    } else {
        if (Shared && write < c.shared_start) return false;
        const bool after = follows<Shared>(c, read) || follows_in_warp(c, read);
        at.read = after ? c.me : with_my_read(c, read);
    }
    return true;
}

// Whether this block has written any byte of the words from `first` to `last`. Any will do,
// because a struct is copied with its padding.
ANYWARP_CHECKER_INLINE bool initialised(const checker& c, const span& s, size_t first,
                                        size_t last) {
    for (size_t address = first & ~size_t(3); address <= (last | 3); address++) {
        if (cell_at(s, address).write >= c.shared_start) return true;
    }
    return false;
}

ANYWARP_CHECKER_INLINE void touch(checker& c, const span& s, kind k, size_t address, size_t bytes,
                                  size_t instruction) {
    const bool needs_value = k != kind::write && k != kind::unordered_write;
    if (s.shared && needs_value && !initialised(c, s, address, address + bytes - 1)) {
        ask({request::uninitialised, k, address, bytes, instruction, 0, nullptr});
    }
    for (size_t end = address + bytes, next; address < end; address = next) {
        next = (address | 3) + 1 < end ? (address | 3) + 1 : end;
        cell& at = cell_at(s, address);
        if (k == kind::unordered_read) continue;
        if (k == kind::unordered_write) {
            // No thread runs in a block's pass 0, so this stamp conflicts with nothing.
            if (s.shared && at.write < c.shared_start) at.write = c.shared_start;
            continue;
        }
        const stamp earlier[] = {at.write, at.read};
        bool after[2];
        for (unsigned i = 0; i < 2; i++) {
            const stamp e = earlier[i];
            after[i] = (s.shared ? follows<true>(c, e) : follows<false>(c, e)) ||
                       follows_in_warp(c, e);
            if (after[i] || (i == 1 && k != kind::write)) continue;
            const request about = i == 0 ? request::write_conflict : request::read_conflict;
            ask({about, k, address, next - address, instruction, e, nullptr});
        }
        if (k == kind::write) {
            c.writing = address;
            at.write = c.me;
        } else if (after[1] || k == kind::atomic) {
            // An atomic counts as a read: it conflicts only with plain writes, since a plain read
            // is how a compare-and-swap loop starts.
            at.read = c.me;
        } else {
            at.read = with_my_read(c, at.read);
        }
    }
}

// Checks any access, and leaves its span in `site`.
ANYWARP_CHECKER_CALL void access_slowly(span& site, kind k, size_t address, size_t bytes,
                                        size_t instruction) {
    checker& c = this_checker();
    const bool writes = k != kind::read && k != kind::unordered_read;
    if (k == kind::atomic || k == kind::unordered_read) c.acquired = true;
    while (bytes > 0) {
        const span* s = &site;
        for (unsigned i = 0; address - s->base >= s->bytes || (writes && !s->writable); i++) {
            if (i == span_count) ask({request::locate, k, address, bytes, instruction, 0, nullptr});
            s = i < span_count ? &c.spans[i] : &c.answer;
        }
        site.base = s->base;
        site.bytes = s->bytes;
        site.shadow = s->shadow;
        site.writable = s->writable;
        site.shared = s->shared;
        const size_t room = site.base + site.bytes - address, part = bytes < room ? bytes : room;
        if (site.shadow) touch(c, site, k, address, part, instruction);
        address += part;
        bytes -= part;
    }
}

// Handles the usual case of a plain access that lies within `site`, or returns false.
template <kind K, bool Shared>
ANYWARP_CHECKER_INLINE bool access_quickly(checker& c, const span& site, size_t address,
                                           size_t bytes) {
    if (bytes > 16 || (bytes < 4 ? address % 4 + bytes > 4 : address % 4 != 0)) return false;
    cell* at = &cell_at(site, bytes < 4 ? address : address & ~size_t(3));
    for (size_t word = 0; word * 4 < bytes; word++) {
        if (!touch_quickly<K, Shared>(c, at[word], address)) return false;
    }
    return true;
}

// The cached span of a hook's call site. Two calls are at least five bytes apart, so dividing by
// four keeps neighbours in different slots.
template <kind K> ANYWARP_CHECKER_INLINE span& site_of(checker& c, size_t instruction) {
    return c.sites[K != kind::read && K != kind::unordered_read][instruction / 4 % site_count];
}

template <kind K>
ANYWARP_CHECKER_INLINE void access(const volatile void* pointer, size_t bytes, void* caller) {
    const size_t address = reinterpret_cast<size_t>(pointer);
    const size_t instruction = reinterpret_cast<size_t>(caller);
    checker& c = this_checker();
    span* const site = &site_of<K>(c, instruction);
    if constexpr (K == kind::read || K == kind::write) {
        const size_t offset = address - site->base;
        if (__builtin_expect(offset < site->bytes && offset + bytes <= site->bytes, true)) {
            if (!site->shadow) return;
            const bool done = site->shared ? access_quickly<K, true>(c, *site, address, bytes)
                                           : access_quickly<K, false>(c, *site, address, bytes);
            if (__builtin_expect(done, true)) return;
        }
    }
    access_slowly(*site, K, address, bytes, instruction);
}

template <kind K, size_t Bytes>
ANYWARP_CHECKER_CALL void access_and_learn(void* pointer, shortcut& known, void* caller) {
    access<K>(pointer, Bytes, caller);
    const span& s = site_of<K>(this_checker(), reinterpret_cast<size_t>(caller));
    const size_t limit = s.bytes < Bytes ? 0 : s.bytes - Bytes + 1;
    known.base = s.base;
    known.unwatched = s.shadow ? 0 : limit;
    known.global = s.shadow && !s.shared ? limit : 0;
    known.shared = s.shadow && s.shared ? limit : 0;
    known.origin = reinterpret_cast<size_t>(s.shadow) - s.base / 4 * sizeof(cell);
}

template <kind K, bool Shared, size_t Bytes>
ANYWARP_CHECKER_INLINE bool touch_words(checker& c, const shortcut& known, size_t address) {
    cell* const at = reinterpret_cast<cell*>(known.origin + address * (sizeof(cell) / 4));
    for (size_t word = 0; word < Bytes / 4; word++) {
        if (!touch_quickly<K, Shared>(c, at[word], address)) return false;
    }
    return true;
}

// A plain access of a fixed size. Nearly all of a checked kernel's time is spent here.
template <kind K, size_t Bytes>
ANYWARP_CHECKER_INLINE void plain_access(void* pointer, void* caller) {
    const size_t address = reinterpret_cast<size_t>(pointer);
    checker* c = &this_checker();
    const size_t slot = reinterpret_cast<size_t>(caller) / 4 % shortcut_count;
    shortcut* known = &c->shortcuts[K == kind::write][__builtin_ctz(Bytes)][slot];
    // Without these empty statements the compiler recomputes the address for each field.
    asm("" : "+r"(known));
    const size_t offset = address - known->base;
    if (offset < known->unwatched) return;
    if (Bytes >= 4 && __builtin_expect(address % 4 == 0, true)) {
        asm("" : "+r"(c));
        if (offset < known->global) {
            if (touch_words<K, false, Bytes>(*c, *known, address)) return;
        } else if (offset < known->shared) {
            if (touch_words<K, true, Bytes>(*c, *known, address)) return;
        }
    }
    access_and_learn<K, Bytes>(pointer, *known, caller);
}

} // namespace __anywarp::check
