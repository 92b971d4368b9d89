//! The kernel's side of the [`abi`]: taking warps, reading indices, and stopping.

use super::Emitter;
use super::abi::{self, Launch, Mail, Warp, stop};
use super::llvm::{Type, Value, Writer};
use super::registers::Held;
use crate::analysis::Shape;
use crate::ir::{Instruction, Place, Register, Service, Special, Window};
use std::mem::offset_of;

pub(super) const WORD: Type = Type::scalar(32);
pub(super) const LONG: Type = Type::scalar(64);

/// The address of the fiber's [`Warp`], which is every function's first parameter.
pub(super) fn warp() -> Value {
    Value { ty: LONG, name: "%warp".into() }
}

pub(super) fn place(place: Place) -> Value {
    LONG.splat(u64::from(place.line) << 32 | u64::from(place.file))
}

impl Writer<'_> {
    /// The address of a field of the [`Warp`].
    fn in_warp(&mut self, offset: usize) -> Value {
        self.with("add", &warp(), offset as u64)
    }

    pub(super) fn warp_field(&mut self, ty: Type, offset: usize) -> Value {
        let address = self.in_warp(offset);
        self.load(ty, &address, false)
    }

    /// A field that the runtime sets only before the fiber starts.
    pub(super) fn warp_constant(&mut self, offset: usize) -> Value {
        let address = self.in_warp(offset);
        self.load(LONG, &address, true)
    }

    pub(super) fn set_warp_field(&mut self, offset: usize, value: &Value) {
        let address = self.in_warp(offset);
        self.store(value, &address);
    }

    fn in_launch(&mut self, offset: usize) -> Value {
        let launch = self.warp_constant(offset_of!(Warp, launch));
        self.with("add", &launch, offset as u64)
    }

    pub(super) fn launch_field(&mut self, ty: Type, offset: usize, is_constant: bool) -> Value {
        let address = self.in_launch(offset);
        self.load(ty, &address, is_constant)
    }

    /// The address of a field of the [`Mail`].
    pub(super) fn in_mail(&mut self, offset: usize) -> Value {
        let mail = self.warp_constant(offset_of!(Warp, mail));
        self.with("add", &mail, offset as u64)
    }

    /// Switches to the next fiber. Code after this runs once the runtime has answered.
    pub(super) fn stop(&mut self, reason: u32) {
        self.stop_because(&WORD.splat(reason.into()));
    }

    pub(super) fn stop_because(&mut self, reason: &Value) {
        self.set_warp_field(offset_of!(Warp, stop), reason);
        let (switch, next) = (
            self.launch_field(LONG, offset_of!(Launch, switch), true),
            self.warp_field(LONG, offset_of!(Warp, next)),
        );
        let switch = self.pointer(&switch, "void (i64, i64)");
        self.line(format_args!("call void {}({}, {next})", switch.name, warp()));
    }

    /// Stops on behalf of some lanes, and says which and where.
    pub(super) fn stop_for(&mut self, reason: u32, mask: &Value, at: Place) {
        let lanes = self.resize(mask, 64);
        self.set_warp_field(offset_of!(Warp, lanes), &lanes);
        self.set_warp_field(offset_of!(Warp, place), &place(at));
        self.stop(reason);
    }
}

impl Emitter<'_> {
    /// Takes the launch's next warp, and returns its lanes. With none left, it stops until the runtime
    /// has more.
    pub(super) fn take_warp(&mut self) -> Value {
        let (out, lanes) = (&mut self.out, self.layout.lanes);
        out.fall_into("take");
        let [x, end, number] =
            [offset_of!(Launch, block), offset_of!(Launch, end_x), offset_of!(Launch, next_warp)]
                .map(|offset| out.launch_field(WORD, offset, false));
        let is_left = out.compare("ne", &x, &end);
        out.nearly_always_jump(&is_left, "taken");
        out.stop(stop::DONE);
        out.jump("take");
        out.label("taken");
        out.set_warp_field(offset_of!(Warp, block_x), &x);
        out.set_warp_field(offset_of!(Warp, number), &number);
        let [first, end] =
            [0, 4].map(|at| out.launch_field(WORD, offset_of!(Launch, band) + at, false));
        let (next, next_x) = (out.with("add", &number, 1), out.with("add", &x, 1));
        let is_last = out.compare("eq", &next, &end);
        for (offset, at_last, otherwise) in [
            (offset_of!(Launch, block), &next_x, &x),
            (offset_of!(Launch, next_warp), &first, &next),
        ] {
            let (value, address) =
                (out.select(&is_last, at_last, otherwise), out.in_launch(offset));
            out.store(&value, &address);
        }
        let mut live = Type::scalar(lanes).splat(u64::MAX);
        if self.layout.row < lanes {
            let last = out.launch_field(live.ty, offset_of!(Launch, last_lanes), true);
            let warps = out.launch_field(WORD, offset_of!(Launch, warps), true);
            let is_last = out.compare("eq", &next, &warps);
            live = out.select(&is_last, &last, &live);
        }
        live
    }

    pub(super) fn special(&mut self, special: Special, result: Register) -> Held {
        let (out, layout) = (&mut self.out, self.layout);
        let mut of_launch = |ty, offset| out.launch_field(ty, offset, true);
        let value = match special {
            Special::Thread(axis) => return self.thread_index(axis, result),
            Special::Lane => {
                return Held {
                    shape: Shape { stride: 1, ..Shape::flat(layout.lanes) },
                    bases: WORD.splat(0),
                    fits: None,
                };
            }
            Special::BlockSize(axis) => of_launch(WORD, offset_of!(Launch, block_size) + 4 * axis),
            Special::GridSize(axis) => of_launch(WORD, offset_of!(Launch, grid_size) + 4 * axis),
            Special::DynamicSharedBytes => {
                of_launch(WORD, offset_of!(Launch, dynamic_shared_bytes))
            }
            Special::Start(Window::Module) => of_launch(LONG, offset_of!(Launch, module)),
            Special::Start(Window::Params) => of_launch(LONG, offset_of!(Launch, params)),
            Special::Start(Window::Shared) => of_launch(LONG, offset_of!(Launch, shared)),
            Special::Start(Window::Local) => out.warp_constant(offset_of!(Warp, local)),
            Special::Block(0) => out.warp_field(WORD, offset_of!(Warp, block_x)),
            Special::Block(axis) => {
                out.launch_field(WORD, offset_of!(Launch, block) + 4 * axis, false)
            }
            Special::Warp => out.warp_field(WORD, offset_of!(Warp, number)),
            Special::DynamicSharedStart => WORD.splat(self.program.dynamic_shared_start.into()),
            Special::Start(Window::Global) => LONG.splat(0),
            Special::LocalBytes => WORD.splat(self.program.local_bytes.into()),
        };
        Held::flat(value, layout)
    }

    fn thread_index(&mut self, axis: usize, result: Register) -> Held {
        let (shape, lanes) = (self.analysis.shape(result), self.layout.lanes);
        let table = self.out.in_launch(offset_of!(Launch, threads) + 4 * abi::MAX_THREADS * axis);
        let number = self.out.warp_field(WORD, offset_of!(Warp, number));
        let number = self.out.resize(&number, 64);
        let offset = self.out.with("mul", &number, (4 * lanes).into());
        let (address, count) = (self.out.binary("add", &table, &offset), lanes / shape.group);
        let all = self.out.load(
            Type { count: if count == 1 { 1 } else { lanes }, bits: 32 },
            &address,
            true,
        );
        Held { shape, bases: self.out.pick(&all, count, |at| at * shape.group), fits: None }
    }

    pub(super) fn service(
        &mut self,
        service: Service,
        instruction: &Instruction,
        mask: &Value,
    ) -> Vec<Held> {
        let place_of = |at: usize| offset_of!(Mail, operands) + 8 * abi::MAX_LANES * at;
        for (at, &operand) in instruction.operands.iter().enumerate() {
            let (value, address) = (self.read_vector(operand), self.out.in_mail(place_of(at)));
            self.out.store(&value, &address);
        }
        self.out.stop_for(stop::SERVICE + service as u32, mask, instruction.place);
        let answer = |_| {
            let address = self.out.in_mail(place_of(0));
            Held::flat(self.out.load(self.vector(64), &address, false), self.layout)
        };
        instruction.results.iter().map(answer).collect()
    }
}
