//! The timeline that `ANYWARP_TRACE` asks for. A tracer stands between the runtime and the back
//! end, so without one no launch or copy meets any of this.
//!
//! Work is put between two timing events, which are read once they have completed. A failure of the
//! tracer's own calls only loses an entry.

mod file;
mod traced;

use crate::process;
use crate::sync::lock;
use crate::{Device, Result};
use anywarp_hal::{self as hal, Event, Stream};
use file::{Quoted, Time, TraceFile};
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

/// How many of a stream's spans gather before the completed ones are written, if no wait comes
/// first.
const BATCH: usize = 256;
/// Drivers give times as 32-bit floats, so they are measured from an event no older than this.
const ANCHOR_NANOSECONDS: u64 = 50_000_000;

static TRACERS: Mutex<Vec<Weak<Tracer>>> = Mutex::new(Vec::new());

type Backend = Box<dyn hal::Context>;

pub(crate) struct Tracer {
    backend: Backend,
    file: &'static TraceFile,
    /// The context's place in the file, where it counts as a process.
    group: usize,
    /// Never held across a driver call.
    names: Mutex<Names>,
    spans: Mutex<Spans>,
}

#[derive(Default)]
struct Names {
    /// The number and the name of each stream and thread. A destroyed stream's are not used again.
    tracks: HashMap<Track, (usize, String)>,
    streams: usize,
    last_track: usize,
    /// The names of kernels, graphs and events, by their kind and handle.
    things: HashMap<(&'static str, usize), String>,
    /// The streams that are in a span already, or being captured.
    muted: HashSet<Stream>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Track {
    Stream(Stream),
    Thread(std::thread::ThreadId),
}

struct Spans {
    /// For each track, what has yet to be read, and where the last that was read ended.
    pending: HashMap<usize, (VecDeque<Span>, u64)>,
    spare: Vec<Event>,
    /// A completed event, and its time.
    anchor: (Event, u64),
}

struct Span {
    fields: String,
    submitted: u64,
    events: [Event; 2],
}

/// An entry's name, category and arguments.
fn describe(name: &str, category: &str, args: std::fmt::Arguments<'_>) -> String {
    format!(r#""name":{},"cat":"{category}","args":{{{args}}}"#, Quoted(name))
}

impl Tracer {
    /// The back end to use, and its tracer if a trace is wanted.
    pub(crate) fn wrap(device: &Device, backend: Backend) -> Result<(Backend, Option<Arc<Self>>)> {
        static GROUPS: AtomicUsize = AtomicUsize::new(1);
        unsafe extern "C" {
            safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
        }
        let Some(file) = file::get()? else { return Ok((backend, None)) };
        let (stream, event) = (backend.create_stream(0)?, backend.create_event(true)?);
        // SAFETY: both are ours, and the stream is idle when it is destroyed.
        let anchor = unsafe {
            backend.record_event(stream, event)?;
            let now = backend.sync_event(event).map(|()| file.now())?;
            backend.destroy_stream(stream).map(|()| (event, now))?
        };
        let (group, name) = (GROUPS.fetch_add(1, Relaxed), device.to_string());
        file.add(format_args!(
            r#""ph":"M","name":"process_name","pid":{group},"args":{{"name":{}}}"#,
            Quoted(&name)
        ));
        let spans = Mutex::new(Spans { pending: HashMap::new(), spare: Vec::new(), anchor });
        let tracer = Arc::new(Self { backend, file, group, names: Mutex::default(), spans });
        let mut tracers = lock(&TRACERS);
        tracers.retain(|tracer| tracer.strong_count() > 0);
        tracers.push(Arc::downgrade(&tracer));
        // Exit handlers run in reverse order, so this one runs while the driver still works.
        atexit(finish_all);
        Ok((Box::new(traced::Traced(tracer.clone())), Some(tracer)))
    }

    fn track(&self, track: Track) -> usize {
        let names = &mut *lock(&self.names);
        let (id, _) = names.tracks.entry(track).or_insert_with(|| {
            names.last_track += 1;
            let name = match track {
                Track::Stream(_) => {
                    names.streams += 1;
                    format!("stream {}", names.streams)
                }
                Track::Thread(_) => format!("host thread {}", std::thread::current().name().unwrap_or_default()),
            };
            let (group, id, quoted) = (self.group, names.last_track, Quoted(name.trim_end()));
            self.file.add(format_args!(r#""ph":"M","name":"thread_name","pid":{group},"tid":{id},"args":{{"name":{quoted}}}"#));
            (id, name)
        });
        *id
    }

    fn own_thread(&self) -> usize {
        self.track(Track::Thread(std::thread::current().id()))
    }

    /// Writes a span, or with no end, an instant.
    fn write(&self, track: usize, fields: &str, start: u64, end: Option<u64>) {
        let (group, time) = (self.group, Time(start));
        let kind = end.map_or(r#""ph":"i","s":"t""#.into(), |end| {
            format!(r#""ph":"X","dur":{}"#, Time(end - start))
        });
        self.file.add(format_args!(r#"{kind},"pid":{group},"tid":{track},"ts":{time},{fields}"#));
    }

    fn write_unfinished(&self, track: usize, fields: &str, submitted: u64) {
        self.write(
            track,
            &fields.replacen(r#""name":""#, r#""name":"unfinished: "#, 1),
            submitted,
            None,
        );
    }

    /// Notes that a pool gave a block to `stream` or the host, or with a negative size took one
    /// back.
    pub(crate) fn allocation(&self, stream: Option<Stream>, kind: hal::MemoryKind, bytes: isize) {
        let track =
            stream.map_or_else(|| self.own_thread(), |stream| self.track(Track::Stream(stream)));
        let args = format_args!(r#""bytes":{},"memory":"{kind:?}""#, bytes.abs());
        self.write(
            track,
            &describe(if bytes < 0 { "free" } else { "allocate" }, "allocation", args),
            self.file.now(),
            None,
        );
    }

    /// Times what another library enqueues.
    pub(crate) fn native<T>(
        &self,
        stream: Stream,
        name: &str,
        enqueue: &mut dyn FnMut() -> hal::Result<T>,
    ) -> hal::Result<T> {
        self.span(stream, describe(name, "native", format_args!("")), enqueue)
    }

    /// Runs `code` with no spans on the stream, or returns `None` if that is so already.
    fn muted<T>(&self, stream: Stream, code: &mut dyn FnMut() -> T) -> Option<T> {
        struct Unmute<'a>(&'a Tracer, Stream);
        impl Drop for Unmute<'_> {
            fn drop(&mut self) {
                lock(&self.0.names).muted.remove(&self.1);
            }
        }
        let is_new = lock(&self.names).muted.insert(stream);
        let _unmute = is_new.then(|| Unmute(self, stream))?;
        Some(code())
    }

    /// Times what `enqueue` puts on the stream, whose lock the caller holds.
    fn span<T>(
        &self,
        stream: Stream,
        mut fields: String,
        enqueue: &mut dyn FnMut() -> hal::Result<T>,
    ) -> hal::Result<T> {
        let mark = || {
            let spare = lock(&self.spans).spare.pop();
            let event = spare.or_else(|| self.backend.create_event(true).ok())?;
            // SAFETY: the caller is using the stream, and the event is ours.
            unsafe { self.backend.record_event(stream, event) }.ok().map(|()| event)
        };
        let timed = self.muted(stream, &mut || {
            let (track, submitted) = (self.track(Track::Stream(stream)), self.file.now());
            let (start, result, end) = (mark(), enqueue(), mark());
            let spans = &mut *lock(&self.spans);
            let (Some(start), Ok(_), Some(end)) = (start, &result, end) else {
                spans.spare.extend(start.into_iter().chain(end));
                self.write_unfinished(track, &fields, submitted);
                return result;
            };
            let (pending, _) = spans.pending.entry(track).or_default();
            pending.push_back(Span {
                fields: std::mem::take(&mut fields),
                submitted,
                events: [start, end],
            });
            if pending.len() % BATCH == 0 {
                self.write_completed(spans);
            }
            result
        });
        timed.unwrap_or_else(enqueue)
    }

    /// Times a call that blocks the calling thread.
    fn on_host<T>(&self, fields: String, call: &dyn Fn() -> T) -> T {
        let (start, result) = (self.file.now(), call());
        self.write(self.own_thread(), &fields, start, Some(self.file.now()));
        result
    }

    /// Writes the spans that have completed.
    fn write_completed(&self, Spans { pending, spare, anchor }: &mut Spans) {
        for (&track, (spans, reached)) in pending {
            while let Some(&Span { events: events @ [start, mut end], ref fields, .. }) =
                spans.front()
            {
                let time = |event| {
                    // SAFETY: the events are ours, and have completed.
                    let seconds = unsafe { self.backend.elapsed(anchor.0, event) }.ok()?;
                    Some(anchor.1.saturating_add_signed((seconds * 1e9) as i64))
                };
                // SAFETY: the event is ours.
                let is_done = unsafe { self.backend.query_event(end) }.unwrap_or(false);
                let Some([Some(from), Some(to)]) = is_done.then(|| events.map(time)) else { break };
                // Rounding must not make a stream's spans overlap.
                let from = from.max(*reached);
                *reached = to.max(from);
                self.write(track, fields, from, Some(*reached));
                if to > anchor.1 + ANCHOR_NANOSECONDS {
                    (end, *anchor) = (anchor.0, (end, to));
                }
                spare.extend([start, end]);
                spans.pop_front();
            }
        }
    }

    /// Writes the spans of a stream whose work has completed, and forgets it. Their events can't be
    /// asked about once the stream is destroyed.
    pub(crate) fn end_stream(&self, stream: Stream) {
        self.write_completed(&mut lock(&self.spans));
        let track = lock(&self.names).tracks.remove(&Track::Stream(stream));
        lock(&self.spans).pending.retain(|&own, (spans, _)| {
            !spans.is_empty() || track.as_ref().is_none_or(|(id, _)| *id != own)
        });
    }

    /// Writes all spans. One that never completed, as after a fault, shows where it was submitted.
    fn finish(&self) {
        let spans = &mut *lock(&self.spans);
        self.write_completed(spans);
        for (track, (unfinished, _)) in spans.pending.drain() {
            for Span { fields, submitted, .. } in unfinished {
                self.write_unfinished(track, &fields, submitted);
            }
        }
        self.file.flush();
    }
}

extern "C" fn finish_all() {
    if !process::is_forked() {
        for tracer in std::mem::take(&mut *lock(&TRACERS)).iter().filter_map(Weak::upgrade) {
            tracer.finish();
            // This may be the last reference, and dropping the back end could wait for the device.
            std::mem::forget(tracer);
        }
    }
}

impl Drop for Tracer {
    fn drop(&mut self) {
        self.finish();
        let Spans { spare, anchor, .. } = &*lock(&self.spans);
        for &event in spare.iter().chain([&anchor.0]) {
            // SAFETY: it is ours, and isn't used again.
            let _ = unsafe { self.backend.destroy_event(event) };
        }
    }
}
