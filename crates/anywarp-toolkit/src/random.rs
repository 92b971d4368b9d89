//! cuRAND's host API, for XORWOW and Philox, with the order of results that its manual gives.

use crate::abi::*;
use crate::boundary::{Library, functions};
use crate::device::{Session, Work, typed};
use crate::handle::{Handle, Object};
use crate::lacking::refuse;
use crate::runtime::session;
use crate::status::{Result, Status, ensure};
use anywarp::{Access, Grid, RawDeviceBuffer, Stream};
use anywarp_pool::sync::lock;
use std::sync::Mutex;

pub(crate) const RANDOM: Library = Library { name: "cuRAND", status: "curandStatus_t", report };

const KERNELS: (&str, &str) = ("anywarp/curand.cu", include_str!("random.cu"));
/// XORWOW's sequences, and the size of each one's state.
const SEQUENCES: u64 = 4096;
const STATE_BYTES: usize = 48;
const PHILOX_SEQUENCES: u64 = 1 << 16;

fn report(status: Status) -> c_int {
    let own = match status {
        Status::Own(_) => status,
        cudaErrorMemoryAllocation => CURAND_STATUS_ALLOCATION_FAILED,
        cudaErrorNotSupported => CURAND_STATUS_TYPE_ERROR,
        cudaErrorInvalidValue => CURAND_STATUS_OUT_OF_RANGE,
        cudaErrorNoDevice => CURAND_STATUS_INITIALIZATION_FAILED,
        _ => CURAND_STATUS_LAUNCH_FAILURE,
    };
    own.code()
}

pub(crate) struct Generator {
    is_philox: bool,
    /// Whether its results go to the host's memory.
    is_for_host: bool,
    stream: cudaStream_t,
    seed: u64,
    offset: u64,
    /// How far it has come from there.
    taken: u64,
    /// One for each sequence, once it has been used with this seed.
    states: Option<RawDeviceBuffer>,
}

impl Object for Mutex<Generator> {
    const UNKNOWN: Status = CURAND_STATUS_NOT_INITIALIZED;
}

type curandGenerator_t = Handle<Mutex<Generator>>;

/// In the order of the kernel's.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Bits,
    Uniform,
    Normal,
    LogNormal,
    UniformDouble,
    NormalDouble,
    LogNormalDouble,
}

impl Kind {
    fn is_in_pairs(self) -> bool {
        !matches!(self, Self::Bits | Self::Uniform | Self::UniformDouble)
    }
}

impl Generator {
    fn generate(
        &mut self,
        session: &Session,
        stream: &Stream,
        kind: Kind,
        out: &RawDeviceBuffer,
        count: u64,
        shape: [f64; 2],
    ) -> Result {
        #[repr(C)]
        struct Request([u64; 5], [f64; 2], i64);
        let run = |kernel: &str,
                   threads: u64,
                   slots: &[*const c_void],
                   written: &[&RawDeviceBuffer]|
         -> Result {
            let (kernel, grid) = (session.own_kernel(KERNELS, kernel)?, Grid::cover(threads, 64));
            let accesses = Vec::from_iter(written.iter().map(|it| Access::write_raw(it)));
            // SAFETY: the slots are the kernel's arguments, there is a state for each thread, and the output
            // has room for the count.
            Ok(unsafe { stream.launch_raw(&kernel, grid, slots.as_ptr().cast(), &accesses) }
                .map(drop)?)
        };
        let (seed, position) = (self.seed, self.offset.wrapping_add(self.taken));
        let request =
            |states| Request([seed, position, count, states, out.address()], shape, kind as i64);
        if self.is_philox {
            let states = match &mut self.states {
                Some(states) => states,
                none => {
                    none.insert(stream.alloc_zeros::<u64>(PHILOX_SEQUENCES as usize)?.into_raw())
                }
            };
            self.taken += count;
            let (request, threads) =
                (request(states.address()), PHILOX_SEQUENCES.min(count / 4 + 2));
            return run(
                "generate_philox",
                threads,
                &[std::ptr::from_ref(&request).cast()],
                &[states, out],
            );
        }
        let states = match &mut self.states {
            Some(states) => states,
            none => {
                let states = stream.alloc_zeros::<u8>(STATE_BYTES * SEQUENCES as usize)?.into_raw();
                let values = [states.address(), seed, position];
                run(
                    "start_xorwow",
                    SEQUENCES,
                    &values.each_ref().map(|it| std::ptr::from_ref(it).cast()),
                    &[&states],
                )?;
                none.insert(states)
            }
        };
        self.taken += if kind.is_in_pairs() { count / 2 } else { count };
        run(
            "generate_xorwow",
            SEQUENCES,
            &[std::ptr::from_ref(&request(states.address())).cast()],
            &[states, out],
        )
    }
}

/// `shape` is the mean and the deviation.
fn generate<T: Copy>(
    handle: curandGenerator_t,
    kind: Kind,
    out: Out<T>,
    count: usize,
    shape: [f64; 2],
) -> Result {
    let (generator, session) = (handle.get()?, session()?);
    ensure(!kind.is_in_pairs() || count.is_multiple_of(2), CURAND_STATUS_LENGTH_NOT_MULTIPLE)?;
    if count == 0 {
        return Ok(());
    }
    let (bytes, mut own) = (count.saturating_mul(size_of::<T>()), lock(&generator));
    if own.is_for_host {
        let values = session.aside.alloc_zeros::<u8>(bytes)?.into_raw();
        own.generate(&session, &session.aside, kind, &values, count as u64, shape)?;
        return out.cast::<u8>().set_all(&session.aside.download(&*typed(&values)?)?);
    }
    let (stream, values) = (own.stream, session.bytes_at(out.address(), bytes)?);
    drop(own);
    ensure(out.address().is_multiple_of(size_of::<T>()), cudaErrorInvalidValue)?;
    let work = move |session: &Session, stream: &Stream| {
        lock(&generator).generate(session, stream, kind, &values, count as u64, shape)
    };
    session.submit(stream, Work::new(cudaGraphNodeTypeKernel, work))
}

fn create(handle: Out<curandGenerator_t>, kind: curandRngType, is_for_host: bool) -> Result {
    let is_philox = kind == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    if !is_philox && !matches!(kind, CURAND_RNG_PSEUDO_DEFAULT | CURAND_RNG_PSEUDO_XORWOW) {
        handle.offer(Handle::NULL);
        return Err(refuse("a generator other than XORWOW and Philox", true));
    }
    let generator = Generator {
        is_philox,
        is_for_host,
        stream: Handle::NULL,
        seed: 0,
        offset: 0,
        taken: 0,
        states: None,
    };
    handle.make(|| session().map(|_| Handle::new(Mutex::new(generator))))
}

fn restart(handle: curandGenerator_t, change: impl FnOnce(&mut Generator)) -> Result {
    let generator = handle.get()?;
    let mut own = lock(&generator);
    change(&mut own);
    (own.taken, own.states) = (0, None);
    Ok(())
}

functions! {
    RANDOM;
    fn curandCreateGenerator(generator: Out<curandGenerator_t>, kind: curandRngType) { create(generator, kind, false) }
    fn curandCreateGeneratorHost(generator: Out<curandGenerator_t>, kind: curandRngType) { create(generator, kind, true) }
    fn curandDestroyGenerator(generator: curandGenerator_t) { generator.take().map(drop) }
    fn curandGetVersion(version: Out<c_int>) { version.set(10400) }
    fn curandSetStream(generator: curandGenerator_t, stream: cudaStream_t) { generator.get().map(|it| lock(&it).stream = stream) }
    fn curandSetPseudoRandomGeneratorSeed(generator: curandGenerator_t, seed: u64) { restart(generator, |it| it.seed = seed) }
    fn curandSetGeneratorOffset(generator: curandGenerator_t, offset: u64) { restart(generator, |it| it.offset = offset) }
    fn curandSetGeneratorOrdering(generator: curandGenerator_t, order: curandOrdering) {
        match order {
            CURAND_ORDERING_PSEUDO_SEEDED => Err(refuse("cuRAND's seeded ordering", true)),
            CURAND_ORDERING_PSEUDO_BEST..=CURAND_ORDERING_PSEUDO_DYNAMIC => restart(generator, |_| ()),
            _ => Err(CURAND_STATUS_OUT_OF_RANGE),
        }
    }
    /// The states are made at their first use.
    fn curandGenerateSeeds(generator: curandGenerator_t) { generator.get().map(drop) }

    fn curandGenerate(generator: curandGenerator_t, out: Out<u32>, count: usize) {
        generate(generator, Kind::Bits, out, count, [0.0; 2])
    }
    /// Only quasirandom generators have 64 bits.
    fn curandGenerateLongLong(generator: curandGenerator_t, _out: Out<u64>, _count: usize) {
        generator.get().and(Err(CURAND_STATUS_TYPE_ERROR))
    }
    fn curandGenerateUniform(generator: curandGenerator_t, out: Out<f32>, count: usize) {
        generate(generator, Kind::Uniform, out, count, [0.0; 2])
    }
    fn curandGenerateUniformDouble(generator: curandGenerator_t, out: Out<f64>, count: usize) {
        generate(generator, Kind::UniformDouble, out, count, [0.0; 2])
    }
    fn curandGenerateNormal(generator: curandGenerator_t, out: Out<f32>, count: usize, mean: f32, deviation: f32) {
        generate(generator, Kind::Normal, out, count, [mean.into(), deviation.into()])
    }
    fn curandGenerateNormalDouble(generator: curandGenerator_t, out: Out<f64>, count: usize, mean: f64, deviation: f64) {
        generate(generator, Kind::NormalDouble, out, count, [mean, deviation])
    }
    fn curandGenerateLogNormal(generator: curandGenerator_t, out: Out<f32>, count: usize, mean: f32, deviation: f32) {
        generate(generator, Kind::LogNormal, out, count, [mean.into(), deviation.into()])
    }
    fn curandGenerateLogNormalDouble(generator: curandGenerator_t, out: Out<f64>, count: usize, mean: f64, deviation: f64) {
        generate(generator, Kind::LogNormalDouble, out, count, [mean, deviation])
    }
}
