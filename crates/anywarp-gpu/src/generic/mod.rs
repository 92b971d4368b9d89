//! The HAL's traits, implemented over any [`Driver`](crate::driver::Driver).

mod captures;
mod context;
mod current;
mod device;
mod graph;
mod pages;
mod peers;

pub(crate) use device::devices;
