// What CUDA C++ needs from the machine under it, on the CPU: qualifiers, indices, barriers, the
// warp primitives that the device library builds on, faults, and each kernel's entry point.
#pragma once

#include <anywarp/cpu/qualifiers.h>

#include <anywarp/cpu/abi.h>
#include <anywarp/cpu/indices.h>
#include <anywarp/cpu/switch.h>
#include <anywarp/cpu/sync.h>

#include <anywarp/cpu/entry.h>
#include <anywarp/cpu/services.h>
