// What CUDA C++ needs from the machine under it, on the CPU: qualifiers, indices, barriers, the
// warp primitives that the device library builds on, faults, and each kernel's entry point.
//
// ANYWARP_SURVEY is set for the first compilation, which is only read. ANYWARP_LOCKSTEP is set for
// a unit whose lanes are kept in step.
#pragma once

#include <anywarp/cpu/qualifiers.h>

#include <anywarp/builtin/indices.h>
#include <anywarp/cpu/abi.h>

#ifdef ANYWARP_STANDALONE
#include <anywarp/cpu/standalone.h>

#include <anywarp/cpu/sync.h>

#include <anywarp/cpu/services.h>
#else
#include <anywarp/cpu/switch.h>

#include <anywarp/cpu/arguments.h>

#include <anywarp/cpu/threads.h>

#include <anywarp/cpu/steps.h>
#include <anywarp/cpu/sync.h>

#include <anywarp/cpu/entry.h>
#include <anywarp/cpu/services.h>

#include <anywarp/cpu/limits.h>
#include <anywarp/cpu/overrides.h>

#ifdef ANYWARP_LOCKSTEP
#include <anywarp/cpu/hooks.h>
#endif
#endif
