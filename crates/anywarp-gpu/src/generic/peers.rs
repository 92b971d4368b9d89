//! Lets other contexts reach a context's memory.

use super::current::Current;
use crate::driver::{Driver, NativeContext};
use anywarp_hal::{Pool, Result};
use std::ffi::c_int;
use std::sync::{Mutex, PoisonError};

/// The pools that have been opened, each with the device that it was opened to.
#[derive(Default)]
pub(super) struct Peers(Mutex<Vec<(Pool, c_int)>>);

impl Peers {
    /// Opens the memory of the context `own`, on `own_device`, and returns whether `peer` can reach
    /// it.
    ///
    /// # Safety
    /// `own` is current, and `peer` and `pool` are alive.
    pub(super) unsafe fn open<D: Driver>(
        &self,
        (own, own_device): (NativeContext, c_int),
        peer: NativeContext,
        pool: Option<Pool>,
    ) -> Result<bool> {
        // SAFETY: both contexts and the pool are alive, and each call has the one that it is about
        // current.
        unsafe {
            let current = Current::<D>::enter(peer, false)?;
            let device = D::current_device()?;
            if device == own_device {
                return Ok(true);
            }
            // A driver has a limit on peers, past which a staged copy still works.
            if !D::can_access_peer(device, own_device)? || !D::enable_peer_access(own, own_device) {
                return Ok(false);
            }
            drop(current);
            // Peer access doesn't cover pools, which each have to be opened.
            let mut opened = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(pool) = pool.filter(|&pool| !opened.contains(&(pool, device))) {
                if D::open_pool_to(pool, device).is_err() {
                    return Ok(false);
                }
                opened.push((pool, device));
            }
            Ok(true)
        }
    }

    /// Forgets a pool that is being destroyed, since a later one may get the same handle.
    pub(super) fn forget(&self, pool: Pool) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|(known, _)| *known != pool);
    }
}
