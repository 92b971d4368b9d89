//! The tables of expressions, one for each part of the library.

mod atomics;
mod complex;
mod conversions;
mod fp8;
mod groups;
mod hip;
mod integers;
mod math;
mod microscaling;
mod narrow;
mod simd;
mod special;
mod standard;
mod warp;

use crate::table::Table;

pub struct Subject {
    pub name: &'static str,
    pub fill: fn(&mut Table),
    /// Whether its results depend on the number of lanes.
    pub collective: bool,
}

const fn scalar(name: &'static str, fill: fn(&mut Table)) -> Subject {
    Subject { name, fill, collective: false }
}

const fn collective(name: &'static str, fill: fn(&mut Table)) -> Subject {
    Subject { name, fill, collective: true }
}

pub const SUBJECTS: &[Subject] = &[
    scalar("conversions_round_and_saturate", conversions::conversions),
    scalar("arithmetic_rounds_in_each_mode", conversions::arithmetic),
    scalar("math_functions_are_accurate", math::functions),
    scalar("overloads_resolve_as_in_cuda", math::overloads),
    scalar("special_functions_are_accurate", special::fill),
    scalar("integer_intrinsics_are_exact", integers::fill),
    scalar("simd_intrinsics_are_exact", simd::fill),
    scalar("half_is_correctly_rounded", narrow::half),
    scalar("bfloat16_is_correctly_rounded", narrow::bfloat16),
    scalar("files_can_define_their_own_operators", narrow::switches),
    scalar("fp8_rounds_and_saturates", fp8::fill),
    scalar("microscaling_formats_round_and_saturate", microscaling::fill),
    scalar("complex_arithmetic_is_accurate", complex::fill),
    scalar("atomics_update_and_return_the_old_value", atomics::fill),
    scalar("standard_headers_work", standard::fill),
    collective("warp_functions_exchange_between_lanes", warp::fill),
    collective("cooperative_groups_partition_and_combine", groups::fill),
    collective("hip_spellings_work", hip::fill),
];
