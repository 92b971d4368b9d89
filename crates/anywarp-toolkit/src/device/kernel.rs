//! A kernel, and a launch of it.

use super::{Session, Work, capability_of, offsets};
use crate::abi::*;
use crate::handle::Object;
use crate::status::{Result, Status, ensure, valid};
use anywarp::{Access, ErrorKind, Function, Grid};
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};

pub(crate) struct Kernel {
    function: Function,
    /// The architecture that it was compiled for, such as 80.
    arch: u32,
    /// The size of each parameter.
    sizes: Vec<usize>,
    /// Where each lies in one buffer of arguments, if that is known.
    offsets: Option<Vec<usize>>,
    /// The dynamic shared memory that the program has opted in to. A GPU refuses a launch with more.
    allowed_shared: AtomicUsize,
    carveout: AtomicI32,
}

impl Object for Kernel {
    const UNKNOWN: Status = cudaErrorInvalidResourceHandle;
}

/// What a launch has besides its arguments.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) blocks: [u32; 3],
    pub(crate) threads: [u32; 3],
    pub(crate) shared: usize,
    pub(crate) is_cooperative: bool,
    pub(crate) cluster: Option<[u32; 3]>,
}

impl Shape {
    pub(crate) fn new(blocks: [u32; 3], threads: [u32; 3], shared: usize) -> Self {
        Self { blocks, threads, shared, is_cooperative: false, cluster: None }
    }

    /// The attributes that it doesn't take are hints, or let a kernel start early.
    pub(crate) fn with(mut self, attributes: Out<cudaLaunchAttribute>, count: u32) -> Result<Self> {
        for cudaLaunchAttribute { id, value: [x, y, z, ..], .. } in
            attributes.list(count as usize)?
        {
            match id {
                cudaLaunchAttributeCooperative => self.is_cooperative = x != 0,
                cudaLaunchAttributeClusterDimension => {
                    self.cluster = Some([x, y, z]).filter(|&it| it != [1; 3])
                }
                cudaLaunchAttributeProgrammaticEvent
                | cudaLaunchAttributeLaunchCompletionEvent
                | cudaLaunchAttributeDeviceUpdatableKernelNode => {
                    return Err(crate::lacking::refuse(
                        "an event or a node among a launch's attributes",
                        true,
                    ));
                }
                _ => {}
            }
        }
        Ok(self)
    }
}

impl Kernel {
    pub(super) fn new(function: Function, arch: u32, alignments: Option<&[usize]>) -> Result<Self> {
        let unknown =
            || crate::lacking::refuse("a kernel whose code doesn't tell its parameters", false);
        let sizes = function.params().ok_or_else(unknown)?.iter().map(|it| it.size()).collect();
        let allowed = (48usize << 10).saturating_sub(function.static_shared_memory() as usize);
        Ok(Self {
            offsets: offsets::of(&function, alignments),
            function,
            arch,
            sizes,
            allowed_shared: allowed.into(),
            carveout: (-1).into(),
        })
    }

    /// Copies the arguments: from a pointer to each, or from one buffer that `extra` describes.
    fn arguments(&self, params: Out<Out<Void>>, extra: Out<Out<Void>>) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.sizes.iter().sum());
        if extra.is_null() {
            for (index, &size) in self.sizes.iter().enumerate() {
                params.at(index)?.cast::<u8>().append_to(&mut bytes, size)?;
            }
            return Ok(bytes);
        }
        valid(params.is_null())?;
        let (mut buffer, mut len) = (Out::<u8>::NULL, 0);
        // Pairs of a key and a value. CUDA ends them with 0, and HIP with 3.
        for at in (0..).step_by(2) {
            match extra.at(at)?.address() {
                0 | 3 => break,
                1 => buffer = extra.at(at + 1)?.cast(),
                2 => len = extra.at(at + 1)?.cast::<usize>().get()?,
                _ => return Err(cudaErrorInvalidValue),
            }
        }
        let unknown = || {
            crate::lacking::refuse(
                "a buffer of arguments whose padding the code doesn't tell",
                true,
            )
        };
        let packed = buffer.list(len)?;
        for (&at, size) in self.offsets.as_ref().ok_or_else(unknown)?.iter().zip(&self.sizes) {
            bytes.extend(packed.get(at..at + size).ok_or(cudaErrorInvalidValue)?);
        }
        Ok(bytes)
    }

    fn grid(&self, shape: Shape) -> Result<Grid> {
        let Shape { blocks, threads, shared, is_cooperative, cluster } = shape;
        let device = self.function.context().device();
        let within =
            |sizes: [u32; 3], most: [u32; 3]| (0..3).all(|it| (1..=most[it]).contains(&sizes[it]));
        valid(within(blocks, device.max_grid()) && within(threads, device.max_block()))?;
        let count = threads.iter().product::<u32>();
        valid(
            count <= self.function.max_threads_per_block()
                && shared <= self.allowed_shared.load(Relaxed),
        )?;
        let grid = Grid::new(blocks, threads).shared_memory(shared);
        let grid = cluster.map_or(grid, |it| grid.cluster(it));
        if !is_cooperative {
            return Ok(grid);
        }
        let most =
            u64::from(self.occupancy(count as c_int, shared)? as u32 * device.multiprocessors());
        ensure(
            blocks.map(u64::from).iter().product::<u64>() <= most,
            cudaErrorCooperativeLaunchTooLarge,
        )?;
        Ok(grid.cooperative())
    }

    pub(crate) fn launch(
        self: Arc<Self>,
        shape: Shape,
        params: Out<Out<Void>>,
        extra: Out<Out<Void>>,
    ) -> Result<Work> {
        let (grid, bytes) = (self.grid(shape)?, self.arguments(params, extra)?);
        Ok(Work::new(cudaGraphNodeTypeKernel, move |session, stream| {
            let starts =
                self.sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
            let slots = Vec::from_iter(starts.map(|at| bytes[at..].as_ptr().cast_mut().cast()));
            let registered = if session.is_checked { session.registered() } else { Vec::new() };
            let accesses = Vec::from_iter(registered.iter().map(Access::write_raw));
            // SAFETY: there is a slot for each parameter. The program vouches for its kernel and orders its
            // own work, and the toolkit frees its memory only after the work that may use it.
            let launched =
                unsafe { stream.launch_raw(&self.function, grid, slots.as_ptr(), &accesses) };
            launched.map(drop).map_err(|error| match error.kind() {
                // Many programs never ask whether a launch worked.
                ErrorKind::Compile | ErrorKind::Unavailable | ErrorKind::Unsupported => {
                    session.stuck_with(error.into())
                }
                _ => error.into(),
            })
        }))
    }

    pub(crate) fn attributes(&self) -> cudaFuncAttributes {
        let function = &self.function;
        cudaFuncAttributes {
            sharedSizeBytes: function.static_shared_memory() as usize,
            constSizeBytes: 0,
            localSizeBytes: function.local_memory() as usize,
            maxThreadsPerBlock: function.max_threads_per_block() as c_int,
            // Programs divide by it, and the CPU has no such figure.
            numRegs: function.registers().max(1) as c_int,
            ptxVersion: self.arch as c_int,
            binaryVersion: capability_of(function.context().device()) as c_int,
            cacheModeCA: 0,
            maxDynamicSharedSizeBytes: self.allowed_shared.load(Relaxed) as c_int,
            preferredShmemCarveout: self.carveout.load(Relaxed),
            reserved: [0; _],
        }
    }

    pub(crate) fn set_attribute(&self, attribute: cudaFuncAttribute, value: c_int) -> Result {
        match attribute {
            cudaFuncAttributeMaxDynamicSharedMemorySize => {
                let most = self.function.context().device().max_shared_memory();
                valid(
                    value >= 0
                        && value as u32
                            <= most.saturating_sub(self.function.static_shared_memory()),
                )?;
                self.allowed_shared.store(value as usize, Relaxed);
            }
            cudaFuncAttributePreferredSharedMemoryCarveout => {
                valid((-1..=100).contains(&value))?;
                self.carveout.store(value, Relaxed);
            }
            cudaFuncAttributeNonPortableClusterSizeAllowed
            | cudaFuncAttributeClusterSchedulingPolicyPreference => {}
            _ => return Err(cudaErrorInvalidValue),
        }
        Ok(())
    }

    /// The blocks that a multiprocessor holds at once.
    pub(crate) fn occupancy(&self, threads: c_int, shared: usize) -> Result<c_int> {
        valid(threads > 0)?;
        let fits = threads as u32 <= self.function.max_threads_per_block()
            && shared <= self.allowed_shared.load(Relaxed);
        Ok(if fits { self.function.occupancy(threads as u32, shared)? as c_int } else { 0 })
    }

    /// The most dynamic shared memory with which a multiprocessor holds so many blocks.
    pub(crate) fn room_for(&self, blocks: c_int, threads: c_int) -> Result<usize> {
        valid(blocks > 0 && self.occupancy(threads, 0)? >= blocks)?;
        let sizes = Vec::from_iter((0..=self.allowed_shared.load(Relaxed)).step_by(128));
        let fitting =
            sizes.partition_point(|&it| self.occupancy(threads, it).is_ok_and(|it| it >= blocks));
        Ok(sizes[fitting.saturating_sub(1)])
    }

    /// The grid and the block with which the device holds the most threads.
    pub(crate) fn best_shape(
        &self,
        limit: c_int,
        shared: impl Fn(c_int) -> usize,
    ) -> Result<[c_int; 2]> {
        let most = self.function.max_threads_per_block() as c_int;
        let most = if limit > 0 { most.min(limit) } else { most };
        let sizes = (1..=(most + 31) / 32).map(|warps| most.min(32 * warps));
        let held = sizes.map(|it| Ok((self.occupancy(it, shared(it))? * it, it)));
        let (held, threads) =
            held.collect::<Result<Vec<_>>>()?.into_iter().max().unwrap_or((0, most));
        Ok([held / threads * self.function.context().device().multiprocessors() as c_int, threads])
    }
}

impl Session {
    pub(super) fn stuck_with(&self, status: Status) -> Status {
        self.stick(status);
        status
    }
}
