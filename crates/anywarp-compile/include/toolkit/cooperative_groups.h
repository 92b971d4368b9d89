// Cooperative groups: blocks, grids, tiles and coalesced groups, on the warp functions alone.
#ifndef ANYWARP_COOPERATIVE_GROUPS_H
#define ANYWARP_COOPERATIVE_GROUPS_H

#include <anywarp/groups/base.h>
#include <anywarp/groups/coalesced.h>
#include <anywarp/groups/tile.h>

#endif
