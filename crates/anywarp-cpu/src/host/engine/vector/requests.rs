//! Answers what a warp's lanes ask of the runtime: output, the heap, the clock, and the end of the launch.

use super::print;
use super::scheduler::Scheduler;
use crate::host::engine::job::Stop;
use crate::host::engine::{lanes, services};
use crate::host::report::{Place, Report};
use anywarp_ptx::cpu::abi::stop;
use anywarp_ptx::ir::Service;
use std::ffi::CStr;
use std::sync::LazyLock;
use std::time::Instant;

impl Scheduler<'_, '_> {
    pub(super) fn serve(&self, fiber: usize, stop: u32) -> Result<(), Stop> {
        let service =
            Service::ALL.get(stop.wrapping_sub(stop::SERVICE) as usize).unwrap_or(&Service::Trap);
        for lane in lanes(self.warp(fiber).lanes) {
            let operands = [0, 1, 2].map(|at| self.mail(fiber).operands[at][lane] as usize);
            self.mail(fiber).operands[0][lane] = self.answer(fiber, lane, *service, operands)?;
        }
        Ok(())
    }

    fn answer(
        &self,
        fiber: usize,
        lane: usize,
        service: Service,
        [a, b, c]: [usize; 3],
    ) -> Result<u64, Box<Report>> {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        let fault = |kind: &str| self.at_lane(fiber, lane, self.warp(fiber).place, kind);
        // SAFETY: a failure passes two of the module's C strings.
        let text =
            |address: usize| unsafe { CStr::from_ptr(address as *const _) }.to_string_lossy();
        let at_line = |report| Report { place: Place::Line(format!("{}:{c}", text(b))), ..report };
        let monitor = || self.listener.map(|it| it.monitor.borrow_mut());
        Err(Box::new(match service {
            Service::Print if a == 0 => return Ok(u64::MAX),
            Service::Print => {
                let can_read = |address| monitor().is_none_or(|mut it| it.can_read(self.warp(fiber), lane, address));
                // SAFETY: the kernel has passed a format and its arguments.
                match unsafe { print::format(a, b, &can_read) } {
                    Some((text, count)) => {
                        services::print(&text);
                        return Ok(count);
                    }
                    None => fault("out-of-bounds read by `printf`").note("its arguments don't suit its format"),
                }
            }
            Service::Allocate => return Ok(services::allocate(self.job, a) as u64),
            Service::Free if a == 0 || services::free(self.job, a) => {
                monitor().iter_mut().for_each(|it| it.forget(a));
                return Ok(0);
            }
            Service::Free => fault(services::BAD_FREE),
            Service::Clock => return Ok(START.elapsed().as_nanos() as u64),
            Service::FailedAssertion => at_line(fault("assertion failed")).note(text(a)),
            Service::Failure => at_line(fault(&text(a))),
            Service::Trap => fault("trap"),
            Service::Breakpoint => fault("breakpoint"),
            Service::StackOverflow => fault("stack overflow").note(format!(
                "a thread has {} KiB of stack; bound the recursion, or move large arrays to a buffer",
                anywarp_ptx::MAX_LOCAL / 1024
            )),
            Service::BadCall => fault("call through a pointer that leads to no such function"),
            Service::ExitInRecursion => fault("unreachable code or `exit` in a recursive function"),
            Service::BadIndex | Service::Misaligned => match monitor() {
                // SAFETY: only the sanitizer's code asks for these.
                Some(monitor) => unsafe { monitor.explain(self.warp(fiber), lane, service, [a, b]) },
                None => fault("trap"),
            },
        }))
    }
}
