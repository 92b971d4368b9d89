//! One loaded kernel, with all that a launch checks against.

use super::param::Param;
use crate::types::{Accepted, TypeCode};
use anywarp_hal as hal;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32};

pub(crate) struct Kernel {
    pub(crate) name: String,
    pub(crate) params: Option<Vec<Param>>,
    /// The parameters' type codes, for the quick check of arguments. `None` if the parameters
    /// aren't known, or if the device checks accesses and so needs the regions that the full check
    /// gathers.
    pub(crate) codes: Option<Box<[TypeCode]>>,
    /// For each parameter, the structs whose fields have been found to suit it.
    pub(crate) accepted: Box<[Accepted]>,
    /// The parameters' sizes, if they are all known.
    pub(crate) sizes: Option<Box<[u32]>>,
    pub(crate) start: hal::overlap::Start,
    /// Whether the driver has taken a launch of it in a step.
    pub(crate) has_run: AtomicBool,
    pub(crate) native: hal::Function,
    pub(crate) info: hal::FunctionInfo,
    /// The device's largest grid and block, here so that a launch need not look further.
    pub(crate) limits: [[u32; 3]; 2],
    /// The dynamic shared memory that the driver has been told to allow. It only grows.
    pub(crate) allowed_shared: AtomicU32,
    pub(crate) allowing: Mutex<()>,
}

impl Kernel {
    pub(super) fn new(
        mut described: hal::Kernel,
        native: hal::Function,
        info: hal::FunctionInfo,
        device: &crate::Device,
    ) -> Self {
        if let Some(sizes) = &info.param_sizes {
            anywarp_code::vendor::set_sizes(&mut described, sizes);
        }
        let params = described.params.as_ref().filter(|_| !device.info.checks_accesses);
        Self {
            name: described.name,
            sizes: described.params.as_ref().and_then(|params| {
                params
                    .iter()
                    .map(|param| Some(param.size() as u32).filter(|&size| size > 0))
                    .collect()
            }),
            start: described.start,
            has_run: AtomicBool::new(false),
            codes: params.map(|params| {
                params.iter().map(|param| TypeCode::of_param(param.passing)).collect()
            }),
            accepted: described.params.iter().flatten().map(|_| Accepted::default()).collect(),
            params: described.params.map(|params| params.into_iter().map(Param).collect()),
            native,
            allowed_shared: AtomicU32::new(info.max_dynamic_shared),
            allowing: Mutex::new(()),
            limits: [device.max_grid(), device.max_block()],
            info,
        }
    }
}
