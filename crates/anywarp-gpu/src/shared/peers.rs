//! Memory that other contexts and other processes can reach.

use super::context::Gpu;
use super::current::Current;
use super::driver::*;
use super::{call, check, out};
use anywarp_hal::{Address, IpcName, Pool, Result};
use std::ffi::{c_char, c_int};
use std::sync::{Mutex, PoisonError};

/// The pools that have been opened, each with the device that it was opened to.
#[derive(Default)]
pub(super) struct Peers(Mutex<Vec<(Pool, c_int)>>);

impl Peers {
    /// # Safety
    /// `gpu`'s context is current, and `peer` and `pool` are alive.
    pub(super) unsafe fn open(&self, gpu: &Gpu, peer: usize, pool: Option<Pool>) -> Result<bool> {
        // SAFETY: the caller's duty, and the pointers are to locals.
        unsafe {
            let current = Current::enter(peer, false)?;
            let device = out!(context_device())?;
            if device == gpu.device {
                return Ok(true);
            }
            if out!(peer_possible(device, gpu.device))? == 0 {
                return Ok(false);
            }
            // A driver has a limit on peers, past which a staged copy still works.
            if ![SUCCESS, PEER_ALREADY_ENABLED].contains(&peer_enable(gpu.native, gpu.device)) {
                return Ok(false);
            }
            drop(current);
            // That doesn't cover pools.
            let mut opened = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(pool) = pool.filter(|&pool| !opened.contains(&(pool, device))) {
                if pool_allow(pool.0, device).is_err() {
                    return Ok(false);
                }
                opened.push((pool, device));
            }
            Ok(true)
        }
    }

    /// A later pool may get the same handle.
    pub(super) fn forget(&self, pool: Pool) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|(known, _)| *known != pool);
    }
}

/// # Safety
/// As for the seam's `ipc_name`, with the context current.
pub(super) unsafe fn name(address: Address) -> Result<IpcName> {
    let mut name = IpcHandle { reserved: [0; 64] };
    // SAFETY: the caller's duty.
    unsafe { call!(ipc_get(&mut name, address))? };
    Ok(name.reserved.map(|byte| byte.to_ne_bytes()[0]))
}

/// # Safety
/// As for the seam's `ipc_open`, with the context current.
pub(super) unsafe fn map(name: &IpcName) -> Result<(Address, usize)> {
    let name = IpcHandle { reserved: name.map(|byte| c_char::from_ne_bytes([byte])) };
    let (mut base, mut bytes) = (0, 0);
    // SAFETY: the caller's duty, and the pointers are to locals.
    unsafe {
        let address = out!(ipc_open(name, IPC_FLAGS))?;
        call!(address_range(&mut base, &mut bytes, address))
            .inspect_err(|_| _ = ipc_close(address))?;
        Ok((address, bytes.saturating_sub(address.wrapping_sub(base) as usize)))
    }
}
