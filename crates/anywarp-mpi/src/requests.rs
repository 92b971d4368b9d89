//! MPI calls that don't block, and waiting for them up to a deadline.

use anywarp::{Error, ErrorKind, Result};
use anywarp_comm::engine::Health;
use mpi_sys::*;
use std::ffi::{CStr, c_int};
use std::time::{Duration, Instant};

/// MPI moves data only while it is called, so a wait sleeps only once a rank is clearly behind.
const SPIN: Duration = Duration::from_millis(200);

pub(crate) fn check(status: c_int, what: &str) -> Result<()> {
    if status == 0 {
        return Ok(());
    }
    let mut text = [0u8; MPI_MAX_ERROR_STRING as usize + 1];
    // SAFETY: the buffer has the size that MPI asks for.
    unsafe { MPI_Error_string(status, text.as_mut_ptr().cast(), &mut 0) };
    let text = CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy();
    Err(Error::custom(ErrorKind::Peer, format!("MPI failed {what}: {text}")).with_code(status))
}

/// Calls that are under way, each with the bytes that it must receive, if it is a receive. MPI
/// can't cancel them, so after an error their memory must be kept for good.
#[derive(Default)]
pub(crate) struct Requests(Vec<(MPI_Request, Option<c_int>)>);

impl Requests {
    pub(crate) fn start(
        &mut self,
        expected: Option<c_int>,
        call: impl FnOnce(&mut MPI_Request) -> c_int,
    ) -> Result<()> {
        // SAFETY: it is a constant.
        let mut request = unsafe { RSMPI_REQUEST_NULL };
        check(call(&mut request), "to start an operation")?;
        self.0.push((request, expected));
        Ok(())
    }

    /// # Safety
    /// MPI is running, and each call that was started has stored a request.
    pub(crate) unsafe fn finish(self, health: &Health, late: &str) -> Result<()> {
        let start = Instant::now();
        for (mut request, expected) in self.0 {
            // SAFETY: zeroes are valid for the struct.
            let (mut status, mut is_done) = (unsafe { std::mem::zeroed::<MPI_Status>() }, 0);
            loop {
                // SAFETY: the caller promises that MPI is running and has stored this request.
                // Testing one request makes progress on all.
                let tested = unsafe { MPI_Test(&mut request, &mut is_done, &mut status) };
                check(tested, "in an operation")?;
                match start.elapsed() {
                    _ if is_done != 0 => break,
                    waited if waited > health.deadline() => return Err(health.late(late)),
                    waited if waited > SPIN => std::thread::sleep(Duration::from_micros(50)),
                    _ => std::thread::yield_now(),
                }
                health.check()?;
            }
            let Some(expected) = expected else { continue };
            let mut bytes = 0;
            // SAFETY: the status is a receive's.
            unsafe { MPI_Get_count(&status, RSMPI_UINT8_T, &mut bytes) };
            if bytes != expected {
                let message = format!(
                    "rank {} sent {bytes} bytes where {expected} were to be received",
                    status.MPI_SOURCE
                );
                return Err(Error::custom(ErrorKind::Peer, message));
            }
        }
        Ok(())
    }
}
