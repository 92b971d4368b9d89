//! Heat spreading through a square plate, whose rows are split over any number of ranks.
//!
//! ```sh
//! cargo build --release -p anywarp-mpi --example heat
//! mpirun -n 4 target/release/examples/heat --save u.npy
//! ```
//!
//! In each step one stream exchanges the edge rows with the neighbours and updates them, while
//! another updates the interior. They need no events: each waits only for the rows that it uses.

use anywarp::{Context, DeviceBuffer, Function, Grid, Source, Stream};
use anywarp_mpi::{Communicator, Job, Options};
use std::ops::Range;
use std::process::ExitCode;
use std::time::Duration;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str =
    "usage: heat [--save u.npy] [--size 1..=32768] [--steps N] [--deadline SECONDS]";

struct Settings {
    save: Option<std::path::PathBuf>,
    size: usize,
    steps: usize,
    deadline: Duration,
}

fn settings() -> Option<Settings> {
    let mut settings =
        Settings { save: None, size: 256, steps: 1000, deadline: Duration::from_secs(60) };
    let mut arguments = std::env::args_os().skip(1);
    while let Some(name) = arguments.next() {
        let value = arguments.next()?;
        let number = value.to_str().and_then(|text| text.parse::<usize>().ok());
        match name.to_str()? {
            "--save" => settings.save = Some(value.into()),
            "--size" => settings.size = number.filter(|size| (1..=32768).contains(size))?,
            "--steps" => settings.steps = number?,
            "--deadline" => settings.deadline = Duration::from_secs(number? as u64),
            _ => return None,
        }
    }
    Some(settings)
}

fn main() -> ExitCode {
    match settings().ok_or_else(|| USAGE.into()).and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("heat: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Settings { save, size, steps, deadline }: Settings) -> Result {
    let job = Job::start(Options::new().deadline(deadline))?;
    let ctx = Context::new(&job.device()?)?;
    // SAFETY: every rank runs this same code, and its neighbours' rows are as long as its own.
    let comm = unsafe { job.communicator(&ctx)? };
    let (edges, interior) = (ctx.new_stream()?, ctx.new_stream()?);
    let source = Source::text("heat.cu", include_str!("heat.cu"));
    let plate = Plate { size, diffuse: ctx.compile(source)?.function("diffuse")?, comm };

    // This rank's rows, between one of each neighbour's. The middle of the plate starts hot.
    let own = plate.rows_of(job.rank());
    let (rows, is_hot) = (own.len(), |at: usize| (size / 4..size - size / 4).contains(&at));
    let mut start = vec![0.0f32; (rows + 2) * size];
    for (at, cell) in start[size..][..rows * size].iter_mut().enumerate() {
        *cell = if is_hot(own.start + at / size) && is_hot(at % size) { 100.0 } else { 0.0 };
    }
    let (mut u, mut next) = (edges.upload(&start)?, edges.upload(&start)?);

    for _ in 0..if rows > 0 { steps } else { 0 } {
        plate.exchange(&edges, &mut u)?;
        plate.update(&interior, &u, &mut next, 2..rows)?;
        plate.update(&edges, &u, &mut next, 1..2)?;
        plate.update(&edges, &u, &mut next, rows.max(2)..rows + 1)?;
        std::mem::swap(&mut u, &mut next);
    }

    if let Some(cells) = plate.gather(&edges, &u)? {
        let heat: f64 = cells.iter().copied().map(f64::from).sum();
        let (ranks, device) = (job.size(), ctx.device());
        println!("heat {heat:.3} after {steps} steps; ranks: {ranks}, the first on {device}");
        if let Some(path) = save {
            std::fs::write(&path, npy(size, &cells))
                .map_err(|error| format!("can't write {}: {error}", path.display()))?;
        }
    }
    Ok(job.finish()?)
}

struct Plate {
    size: usize,
    diffuse: Function,
    comm: Communicator,
}

impl Plate {
    /// With more ranks than rows, the last ones get none.
    fn rows_of(&self, rank: usize) -> Range<usize> {
        let ranks = self.comm.size().min(self.size);
        let first = |rank: usize| rank.min(ranks) * self.size / ranks;
        first(rank)..first(rank + 1)
    }

    fn cells(&self, rows: Range<usize>) -> Range<usize> {
        rows.start * self.size..rows.end * self.size
    }

    fn exchange(&self, stream: &Stream, u: &mut DeviceBuffer<f32>) -> Result {
        let (rank, own) = (self.comm.rank(), self.rows_of(self.comm.rank()));
        let above = (own.start > 0).then(|| (rank - 1, 1, 0));
        let below = (own.end < self.size).then(|| (rank + 1, own.len(), own.len() + 1));
        self.comm.group(stream, |group| {
            for (neighbour, edge, halo) in above.into_iter().chain(below) {
                group.send(&u.slice(self.cells(edge..edge + 1))?, neighbour)?;
                group.receive(&mut u.slice_mut(self.cells(halo..halo + 1))?, neighbour)?;
            }
            Ok(())
        })?;
        Ok(())
    }

    fn update(
        &self,
        stream: &Stream,
        u: &DeviceBuffer<f32>,
        next: &mut DeviceBuffer<f32>,
        rows: Range<usize>,
    ) -> Result {
        if !rows.is_empty() {
            let from = u.slice(self.cells(rows.start - 1..rows.end + 1))?;
            let mut to = next.slice_mut(self.cells(rows.clone()))?;
            let grid = Grid::cover(to.len(), 256);
            let arguments = (&from, &mut to, rows.len() as i32, self.size as i32);
            // SAFETY: the kernel writes those rows, and reads them and one more on each side.
            unsafe { stream.launch(&self.diffuse, grid, arguments)? };
        }
        Ok(())
    }

    /// The whole plate, on rank 0.
    fn gather(&self, stream: &Stream, u: &DeviceBuffer<f32>) -> Result<Option<Vec<f32>>> {
        let own = u.slice(self.size..u.len() - self.size)?;
        if self.comm.rank() > 0 {
            return Ok(self.comm.send(stream, &own, 0).map(|_| None)?);
        }
        let mut all = stream.alloc_zeros(self.size * self.size)?;
        stream.copy(&own, &mut all.slice_mut(..own.len())?)?;
        for rank in 1..self.comm.size() {
            self.comm.receive(stream, &mut all.slice_mut(self.cells(self.rows_of(rank)))?, rank)?;
        }
        Ok(Some(stream.download(&all)?))
    }
}

fn npy(size: usize, cells: &[f32]) -> Vec<u8> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({size}, {size})}}");
    let mut file = [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()].concat();
    file.extend(cells.iter().flat_map(|cell| cell.to_le_bytes()));
    file
}
