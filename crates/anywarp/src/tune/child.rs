//! A runner in a process of its own, which a fault or a hang takes down in place of ours.
//!
//! It is this same program, started again. Requests go to its stdin, and replies come from its
//! stdout, each after a line that tells it from whatever kernels print.

use super::inputs::{Message, from_numbers, garbled, numbers};
use super::runner::Runner;
use crate::{Context, CpuOptions, Device, Error, ErrorKind, Result};
use anywarp_hal::Cause;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

/// The environment variable that tells a process that it is a child.
const MARK: &str = "ANYWARP_TUNE_CHILD";
const OPENING: &[u8] = b"\0anywarp tuner\n";
/// How long a child may take to open its device and copy the inputs.
const START: Duration = Duration::from_secs(300);

static SERVES: AtomicBool = AtomicBool::new(false);

/// Lets the tuner run variants in child processes, so that one which faults a GPU, crashes or hangs
/// is only skipped. Call it first in `main`: a child is this program started again, with no
/// arguments, and in a child this never returns.
///
/// A child is told that it is one by `ANYWARP_TUNE_CHILD`, and runs the code that it is sent on
/// stdin. So a program that has more privileges than whoever starts it must not call this.
pub fn serve() {
    if std::env::var_os(MARK).is_none() {
        return SERVES.store(true, Relaxed);
    }
    anywarp_cpu::report_crashes();
    let (send, requests) = mpsc::channel();
    // With a thread for this, a child whose parent has gone ends even if its kernel never does.
    thread::spawn(move || {
        while read(&mut io::stdin().lock()).is_ok_and(|request| send.send(request).is_ok()) {}
        process::exit(0);
    });
    let reply = |result: Result<Message>| {
        let (kind, mut parts) = match result {
            Ok(parts) => (0, parts),
            Err(error) => (
                1 + u8::from(error.kind() == ErrorKind::DeviceFault),
                vec![error.to_string().into()],
            ),
        };
        parts.push(vec![kind]);
        let _ = write(&mut io::stdout().lock(), &parts);
    };
    let next = || requests.recv().map_err(|_| garbled());
    let runner = next().and_then(|device| Runner::new(&open(&device)?, &next()?));
    reply(runner.as_ref().map(|_| Vec::new()).map_err(Error::clone));
    while let (Ok(runner), Ok(request)) = (&runner, next()) {
        // SAFETY: the parent made the request, for a variant whose arguments it has checked. If the
        // variant is unsound, it can harm only this process, which exists for that.
        reply(unsafe { runner.run(&request) });
    }
    process::exit(1)
}

pub(super) fn is_possible() -> bool {
    SERVES.load(Relaxed)
}

fn describe(device: &Device) -> Message {
    let options = [
        device.multiprocessors().into(),
        device.warp_size().into(),
        device.info.checks_accesses.into(),
    ];
    vec![device.id().into(), from_numbers(options)]
}

fn open(device: &Message) -> Result<Context> {
    let [id, options] = &device[..] else { return Err(garbled()) };
    Context::new(&match (&*String::from_utf8_lossy(id), &numbers(options)[..]) {
        ("cpu", &[threads, lanes, checks]) => Device::cpu_with(
            CpuOptions::new().threads(threads as usize).warp_size(lanes as u32).check(checks != 0),
        )?,
        (id, _) => Device::get(id)?,
    })
}

fn write(to: &mut impl Write, message: &Message) -> io::Result<()> {
    let lengths = message.iter().map(|part| part.len() as u64);
    to.write_all(
        &[OPENING, &from_numbers([message.len() as u64].into_iter().chain(lengths))].concat(),
    )?;
    message.iter().try_for_each(|part| to.write_all(part))?;
    to.flush()
}

fn read(from: &mut impl BufRead) -> io::Result<Message> {
    let mut line = Vec::new();
    while !line.ends_with(OPENING) {
        line.drain(..line.len().saturating_sub(OPENING.len()));
        if from.take(1 << 16).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut take = |len: u64| {
        let mut bytes = Vec::new();
        let is_whole = from.take(len).read_to_end(&mut bytes)? as u64 == len;
        if is_whole { Ok(bytes) } else { Err(io::Error::from(io::ErrorKind::UnexpectedEof)) }
    };
    let count = numbers(&take(8)?)[0];
    numbers(&take(count.saturating_mul(8))?).into_iter().map(take).collect()
}

pub(super) struct Child {
    process: process::Child,
    /// To and from the thread that has the pipes, so that waiting can have a limit.
    requests: mpsc::Sender<Arc<Message>>,
    replies: mpsc::Receiver<Message>,
    /// The start of its stderr, once that is closed.
    stderr_text: mpsc::Receiver<Vec<u8>>,
}

impl Child {
    pub(super) fn start(device: &Device, inputs: &Arc<Message>) -> Result<Self> {
        let failed = |error: io::Error| {
            Error::new(Cause::Io, format!("can't start a process for the tuner: {error}"))
        };
        let mut command = Command::new(std::env::current_exe().map_err(failed)?);
        command.env(MARK, "1").env_remove("ANYWARP_TRACE");
        let process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let ((requests, inbox), (outbox, replies), (tell, stderr_text)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let mut child = Self { process: process.map_err(failed)?, requests, replies, stderr_text };
        let process::Child { stdin, stdout, stderr, .. } = &mut child.process;
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
            (stdin.take(), stdout.take(), stderr.take())
        else {
            return Err(garbled());
        };
        let (mut stdout, device) = (BufReader::new(stdout), describe(device));
        let talk = move || -> io::Result<()> {
            write(&mut stdin, &device)?;
            inbox.iter().try_for_each(|request: Arc<Message>| {
                write(&mut stdin, &request)?;
                outbox.send(read(&mut stdout)?).map_err(io::Error::other)
            })
        };
        let listen = move || {
            let mut text = Vec::new();
            stderr.by_ref().take(2000).read_to_end(&mut text)?;
            io::copy(&mut stderr, &mut io::sink()).map(|_| tell.send(text))
        };
        thread::Builder::new()
            .spawn(talk)
            .and(thread::Builder::new().spawn(listen))
            .map_err(failed)?;
        let started = child
            .ask(inputs.clone(), START)
            .unwrap_or_else(|| Err(Error::new(Cause::Unavailable, "it doesn't answer")));
        started.map_err(|error| error.0.during("the tuner's process can't start"))?;
        Ok(child)
    }

    /// The reply, or `None` after `timeout`. If the process has ended, that is a fault.
    pub(super) fn ask(
        &mut self,
        request: Arc<Message>,
        timeout: Duration,
    ) -> Option<Result<Message>> {
        let _ = self.requests.send(request);
        let mut reply = match self.replies.recv_timeout(timeout) {
            Ok(reply) => reply,
            Err(mpsc::RecvTimeoutError::Timeout) => return None,
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                let said =
                    self.stderr_text.recv_timeout(Duration::from_secs(5)).unwrap_or_default();
                let status =
                    self.end().map_or_else(|error| error.to_string(), |status| status.to_string());
                let message =
                    format!("the process ended with {status}\n{}", String::from_utf8_lossy(&said));
                return Some(Err(Error::new(Cause::Fault, message.trim_end())));
            }
        };
        Some(match (reply.pop().as_deref(), &reply[..]) {
            (Some([0]), _) => Ok(reply),
            (Some([1]), [why]) => Err(Error::new(Cause::Driver, String::from_utf8_lossy(why))),
            (Some([2]), [why]) => Err(Error::new(Cause::Fault, String::from_utf8_lossy(why))),
            _ => Err(garbled()),
        })
    }

    fn end(&mut self) -> io::Result<process::ExitStatus> {
        self.process.kill().and_then(|()| self.process.wait())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
