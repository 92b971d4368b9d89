//! The checker. A checked kernel tells it of every access, fence, barrier and warp call.
//!
//! It finds the memory that an address lies in (`locate`), and *stamps* the access into that memory's
//! shadow: which block and thread made it, and when (`stamp`, `access`). Two stamps that no barrier
//! orders may be a race (`races`). A block's threads must all reach a barrier by one way (`barriers`),
//! and none may touch what an asynchronous copy is still writing (`asynchronous`). Tensor cores have
//! rules of their own (`matrices`).

mod access;
mod asynchronous;
mod barriers;
mod describe;
mod launch;
mod locate;
mod matrices;
mod quick;
mod races;
mod shadow;
mod stamp;
mod worker;

pub(crate) use launch::LaunchCheck;
pub(crate) use shadow::Shadows;
