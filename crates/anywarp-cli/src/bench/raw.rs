//! What the runtime is measured against. On NVIDIA's GPUs that is the driver. Elsewhere it is the
//! back end, called directly, which checks and tracks nothing.

use super::{KERNEL, LEN};
use anyhow::{Context as _, Result};
use anywarp_code::{Origin, Source, Target};
use anywarp_compile::Program;
use anywarp_hal::{
    Command, Context, ContextKind, Device, Function, Graph, Launch, MemoryKind, Node, Pool, Stream,
    Work,
};
use std::ffi::c_void;
use std::sync::Arc;

/// The addresses of the kernel's two inputs and its output.
pub type Addresses = [u64; 3];

/// A launch in a graph, and the one that it follows.
pub type Step = (Addresses, Option<u32>);

/// One stream's calls. What they make lasts until the process ends.
///
/// # Safety
/// For every unsafe method: each address has `LEN` floats, or `bytes` bytes, which nothing else
/// uses until `synchronize` returns. A graph is one of this value's own.
pub trait Raw {
    fn name(&self) -> &'static str;
    fn synchronize(&self) -> Result<()>;
    unsafe fn launch(&self, addresses: Addresses) -> Result<()>;
    /// Allocates an output, launches, and frees that.
    unsafe fn launch_into_new(&self, a: u64, b: u64) -> Result<()>;
    unsafe fn upload(&self, dst: u64, src: u64, bytes: usize) -> Result<()>;
    unsafe fn download(&self, dst: u64, src: u64, bytes: usize) -> Result<()>;
    fn graph(&self, steps: &[Step]) -> Result<usize>;
    unsafe fn replay(&self, graph: usize) -> Result<()>;
}

/// The kernel's parameters, which are only read.
#[inline]
pub fn params(addresses: &Addresses) -> [*mut c_void; 4] {
    static N: i32 = LEN as i32;
    let [a, b, c] =
        addresses.each_ref().map(|address| std::ptr::from_ref(address).cast_mut().cast());
    [a, b, c, (&raw const N).cast_mut().cast()]
}

pub fn open(stream: &anywarp::Stream, add: &anywarp::Function) -> Result<Box<dyn Raw>> {
    let device = stream.context().device();
    if device.id().starts_with("cuda") {
        return Ok(Box::new(super::cuda::Driver::new(
            stream,
            &without_prologue(add).unwrap_or_else(|_| add.clone()),
        )?));
    }
    let same = match device.is_cpu() {
        true => Some(anywarp_cpu::device(Default::default())?),
        false => anywarp_gpu::hip::devices()?.into_iter().find(|gpu| gpu.info().id == device.id()),
    };
    Ok(Box::new(BackEnd::new(same.context("the device has gone")?)?))
}

/// The kernel as it is for an architecture whose launches don't overlap, which is what a raw
/// caller's would be. That fails on an earlier GPU, and with a driver that is older than NVRTC.
fn without_prologue(add: &anywarp::Function) -> Result<anywarp::Function> {
    let code = program().compile(&"compute_80".parse()?)?;
    // SAFETY: the compiler has just made it.
    Ok(unsafe { add.context().load(&code.image) }?.function("add")?)
}

fn program() -> Program {
    Program::new(Source::new(Origin::Text { name: "bench.cu".into(), text: KERNEL.into() }))
}

struct BackEnd {
    context: Box<dyn Context>,
    stream: Stream,
    add: Function,
    pool: Option<Pool>,
}

impl BackEnd {
    fn new(device: Arc<dyn Device>) -> Result<Self> {
        let code = program().compile(&Target::of(device.info())?)?;
        let kernel = code.kernels.first().context("the benchmark's kernel is missing")?;
        // SAFETY: nothing is borrowed, the image has just been compiled, and it is never unloaded.
        unsafe {
            let context = device.open(ContextKind::Primary)?;
            let (add, _) = context.function(context.load_module(&code.image)?, kernel)?;
            Ok(Self {
                stream: context.create_stream(0)?,
                pool: context.create_pool()?,
                add,
                context,
            })
        }
    }

    fn launch_of<'a>(&self, params: &'a [*mut c_void]) -> Launch<'a> {
        let (function, block) = (self.add, [LEN as u32, 1, 1]);
        Launch {
            function,
            grid: [1; 3],
            block,
            cluster: None,
            shared: 0,
            cooperative: false,
            is_early: false,
            params,
            regions: &[],
        }
    }
}

impl Raw for BackEnd {
    fn name(&self) -> &'static str {
        "the back end with no checks or tracking"
    }

    fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is never destroyed.
        Ok(unsafe { self.context.sync_stream(self.stream) }?)
    }

    unsafe fn launch(&self, addresses: Addresses) -> Result<()> {
        let params = params(&addresses);
        // SAFETY: the kernel is loaded, and the caller gives `LEN` floats at each address.
        Ok(unsafe { self.context.execute(self.stream, Command::Launch(&self.launch_of(&params))) }?)
    }

    unsafe fn launch_into_new(&self, a: u64, b: u64) -> Result<()> {
        // SAFETY: the caller gives `LEN` floats at `a` and `b`. The output has as many, and is
        // freed only after the launch.
        unsafe {
            let Some(pool) = self.pool else {
                let c = self.context.alloc(MemoryKind::Device, 4 * LEN)?;
                self.launch([a, b, c]).and_then(|()| self.synchronize())?;
                return Ok(self.context.free(MemoryKind::Device, c)?);
            };
            let c = self.context.alloc_ordered(pool, self.stream, 4 * LEN)?;
            self.launch([a, b, c])?;
            Ok(self.context.free_ordered(self.stream, c)?)
        }
    }

    unsafe fn upload(&self, dst: u64, src: u64, bytes: usize) -> Result<()> {
        // SAFETY: the caller keeps `bytes` bytes at both addresses until `synchronize` returns, and
        // the back ends copy from and to any memory of the host's.
        Ok(unsafe { self.context.execute(self.stream, Command::Copy { dst, src, bytes }) }?)
    }

    unsafe fn download(&self, dst: u64, src: u64, bytes: usize) -> Result<()> {
        // SAFETY: `upload` copies in either direction, and the caller keeps both ranges for it.
        unsafe { self.upload(dst, src, bytes) }
    }

    fn graph(&self, steps: &[Step]) -> Result<usize> {
        let params: Vec<_> = steps.iter().map(|(addresses, _)| params(addresses)).collect();
        let launches: Vec<_> = params.iter().map(|params| self.launch_of(params)).collect();
        let nodes = launches.iter().zip(steps).map(|(launch, (_, after))| Node {
            work: Work::Command(Command::Launch(launch)),
            after: after.as_slice(),
        });
        // SAFETY: the kernel is loaded, and nothing runs yet.
        Ok(unsafe { self.context.create_graph(&nodes.collect::<Vec<_>>())?.0 })
    }

    unsafe fn replay(&self, graph: usize) -> Result<()> {
        // SAFETY: the graph came from `graph`, is never destroyed, and the caller keeps its arrays.
        Ok(unsafe { self.context.run_graph(self.stream, Graph(graph)) }?)
    }
}
