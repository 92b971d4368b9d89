//! What a checked kernel tells the checker. The code is otherwise the same as an unchecked one's.

use super::Emitter;
use super::abi::{self, Mail, Warp, event};
use super::llvm::{Type, Value, Writer};
use super::runtime::{LONG, WORD, place, warp};
use crate::ir::{Atomic, Instruction, Notice, Op, Scope, Window};
use std::mem::offset_of;

impl Emitter<'_> {
    /// Tells of an operation that these lanes are about to do, or of an exchange at which they have
    /// met. The checker carries out a store itself.
    pub(super) fn tell(&mut self, instruction: &Instruction, mask: &Value) {
        let Instruction { op, results, operands, .. } = instruction;
        let kind = match *op {
            _ if !self.program.is_checked => return,
            Op::Load { window: Some(Window::Params), .. } => return,
            Op::Load { is_volatile: true, .. } => event::VOLATILE_READ,
            Op::Load { .. } => event::READ,
            Op::Store { is_volatile: true, .. } => event::VOLATILE_WRITE,
            Op::Store { .. } => event::WRITE,
            Op::Atomic { change: Atomic::Exchange, .. } => event::SWAP,
            Op::Atomic { .. } => event::ATOMIC,
            Op::Fence(Scope::Block) => event::BLOCK_FENCE,
            Op::Fence(_) => event::FENCE,
            Op::Exchange(_) => event::MEETING,
            Op::Barrier { .. } => event::BARRIER,
            Op::Enter => event::CALL,
            Op::Leave => event::RETURN,
            Op::Notice(notice) => match notice {
                Notice::Copy(_) => event::COPY,
                Notice::Commit => event::COMMIT,
                Notice::Wait => event::WAIT,
                Notice::Attach => event::ATTACH,
                Notice::Phase => event::PHASE,
                Notice::Poll => event::POLL,
                Notice::Matrix => event::MATRIX,
            },
            _ => return,
        };
        let (mut told, mut bits) = (Vec::new(), results.iter().map(|it| it.bits).sum());
        if kind <= event::MEETING || kind >= event::COPY && kind != event::COMMIT {
            let first = self.read_vector(operands[0]);
            told.push(self.out.resize(&first, 64));
        }
        if let Op::Store { .. } = op {
            told.push(self.lane_after_lane(&operands[1..]));
            bits = operands[1..].iter().map(|it| it.bits()).sum::<u32>();
        }
        if let Op::Notice(Notice::Copy(bytes)) = op {
            bits = 8 * bytes;
        }
        self.events += 1;
        let event = WORD.splat((kind | (bits / 8) << 8 | self.events << 16).into());
        let fixed = [warp(), event, place(instruction.place), self.out.resize(mask, 64)];
        let may_be_free = kind == event::READ && matches!(op, Op::Load { window: None, .. });
        let purpose = if may_be_free { "tell of a read" } else { "tell" };
        self.out.helper(purpose, &[&fixed[..], &told].concat(), None, |out, params| {
            out.line(format_args!("{} = add {}, 0", warp().name, params[0]));
            if may_be_free {
                let is_free = out.is_free_read(&params[1], &params[4], &params[3]);
                out.jump_if(&is_free, "fine");
            }
            out.set_warp_field(offset_of!(Warp, place), &params[2]);
            out.set_warp_field(offset_of!(Warp, lanes), &params[3]);
            for (at, value) in params[4..].iter().enumerate() {
                let address = out.in_mail(offset_of!(Mail, operands) + 8 * abi::MAX_LANES * at);
                out.store(value, &address);
            }
            out.fall_into("again");
            let checker = out.launch_field(LONG, offset_of!(abi::Launch, tell), true);
            let checker = out.pointer(&checker, "i32 (i64, i32)");
            let answer = out.value(
                WORD,
                format_args!("call i32 {}({}, {})", checker.name, params[0], params[1]),
            );
            let is_fine = out.is_zero(&answer);
            out.nearly_always_jump(&is_fine, "fine");
            out.stop_because(&answer);
            out.jump("again");
            out.label("fine");
            None
        });
    }
}

impl Writer<'_> {
    /// Whether each of these lanes' addresses is one of [`abi::Launch::free_reads`], and aligned.
    fn is_free_read(&mut self, event: &Value, addresses: &Value, lanes: &Value) -> Value {
        let event = self.resize(event, 64);
        let [bytes, site] = [(8, 255), (16, abi::SITES as u64 - 1)].map(|(shift, bits)| {
            let field = self.with("lshr", &event, shift);
            self.with("and", &field, bits)
        });
        let table = self.launch_field(LONG, offset_of!(abi::Launch, free_reads), true);
        let offset = self.with("mul", &site, 16);
        let entry = self.binary("add", &table, &offset);
        let (entry, low_bits) =
            (self.load(Type { count: 2, ..LONG }, &entry, false), self.with("sub", &bytes, 1));
        let [first, count, low_bits] = [(&entry, 0), (&entry, 1), (&low_bits, 0)]
            .map(|(from, at)| self.pick(from, addresses.ty.count, |_| at));
        let (offsets, excess) =
            (self.binary("sub", addresses, &first), self.binary("and", addresses, &low_bits));
        let is_outside = self.compare("uge", &offsets, &count);
        let is_misaligned = self.compare("ne", &excess, &excess.like(0));
        let is_wrong = self.binary("or", &is_outside, &is_misaligned);
        let wrong = self.gather_bits(&is_wrong);
        let wrong = self.resize(&wrong, 64);
        let wrong = self.binary("and", &wrong, lanes);
        self.is_zero(&wrong)
    }
}
