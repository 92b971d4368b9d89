// What a kernel calls when its launch may overlap the one before. Where launches never overlap,
// there is nothing to wait for. They are templates so that the toolkit's own versions win.
#ifndef ANYWARP_PORTABLE_GRID_DEPENDENCY_H
#define ANYWARP_PORTABLE_GRID_DEPENDENCY_H

#include <anywarp/base.h>

template <class = void> ANYWARP_FN void cudaGridDependencySynchronize() {
#if ANYWARP_SM >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <class = void> ANYWARP_FN void cudaTriggerProgrammaticLaunchCompletion() {
#if ANYWARP_SM >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

#endif
