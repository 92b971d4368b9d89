//! Accesses whose addresses have no pattern that is known before they run. A helper makes each as one
//! run if it turns out to be one, and otherwise lane by lane. The processors' own gathers are slower.

use super::llvm::{Slot, Type, Value, Writer};
use super::memory::Run;
use super::runtime::LONG;

/// The lanes whose results are merged in one loop.
const PART: u32 = 16;

impl Writer<'_> {
    fn address_of_lane(&mut self, addresses: &Slot, lane: &Value) -> Value {
        let (start, lane) = (self.address_of(addresses), self.resize(lane, 64));
        let offset = self.with("mul", &lane, 8);
        let place = self.binary("add", &start, &offset);
        self.load(LONG, &place, false)
    }

    /// Goes on if the lanes' memory turns out to be one run, and otherwise jumps away. `spilled` holds the
    /// addresses too.
    fn expect_run(
        &mut self,
        (addresses, spilled): (&Value, &Slot),
        each: Type,
        mask: &Value,
        has_masks: bool,
        otherwise: &str,
    ) -> Run {
        let (lanes, bytes) = (addresses.ty.count, u64::from(each.count * each.bits / 8));
        if !has_masks {
            let is_partial = self.compare("ne", mask, &mask.like(u64::MAX));
            self.jump_if(&is_partial, otherwise);
        }
        // The first lane and the last rule out most of what is no run.
        let above = self.intrinsic(mask.ty, "ctlz", &[mask, &Type::scalar(1).splat(0)]);
        let ends = [self.first_lane(mask), self.with("xor", &above, (lanes - 1).into())];
        let [start, other] = ends.map(|lane| {
            let (address, lane) = (self.address_of_lane(spilled, &lane), self.resize(&lane, 64));
            let before = self.with("mul", &lane, bytes);
            self.binary("sub", &address, &before)
        });
        let ends_differ = self.compare("ne", &start, &other);
        self.jump_if(&ends_differ, otherwise);
        let starts =
            self.binary("sub", addresses, &addresses.ty.constant(|lane| u64::from(lane) * bytes));
        let expected = self.pick(&start, lanes, |_| 0);
        let differs = self.compare("ne", &starts, &expected);
        let differing = self.gather_bits(&differs);
        let differing = self.binary("and", &differing, mask);
        let is_apart = self.compare("ne", &differing, &mask.like(0));
        self.jump_if(&is_apart, otherwise);
        let mask = has_masks.then(|| {
            let bits = self.spread(mask);
            self.pick(&bits, lanes * each.count, |at| at / each.count)
        });
        Run { start, mask }
    }

    /// Every lane's elements, one lane after the other.
    pub(super) fn gather(
        &mut self,
        addresses: &Value,
        each: Type,
        mask: &Value,
        has_masks: bool,
    ) -> Value {
        let ty = Type { count: addresses.ty.count * each.count, ..each };
        self.function("gather", &[addresses.clone(), mask.clone()], ty, |out, params| {
            let (apart, spilled, mask) = (out.name(), out.spill(&params[0]), &params[1]);
            let run = out.expect_run((&params[0], &spilled), each, mask, has_masks, &apart);
            let all = out.load_run(ty, &run);
            out.line(format_args!("ret {all}"));
            out.label(&apart);
            if has_masks && each.count == 1 && each.bits <= 32 {
                let part = |at| out.gather_part(&spilled, at * PART, each, mask);
                let parts = Vec::from_iter((0..ty.count / PART).map(part));
                return out.concatenate(&parts);
            }
            let read = |out: &mut Writer<'_>, it: &[Value]| Some(out.load(each, &it[0], false));
            out.each_lane(mask, &params[..1], Some(ty), read).expect("it has a result")
        })
    }

    /// The elements of some lanes, each merged into a vector as it comes. Put together in memory, they
    /// could be read back only once every store was complete.
    fn gather_part(&mut self, addresses: &Slot, first: u32, each: Type, mask: &Value) -> Value {
        let lanes = self.with("lshr", mask, first.into());
        let (lanes, done) = (self.resize(&lanes, PART), self.name());
        let (result, is_idle) = (self.slot(Type { count: PART, ..each }), self.is_zero(&lanes));
        self.jump_if(&is_idle, &done);
        self.each_bit(&lanes, |out, lane, bit| {
            let lane = out.with("add", lane, first.into());
            let address = out.address_of_lane(addresses, &lane);
            let element = out.load(each, &address, false);
            let (all, is_own, old) =
                (out.pick(&element, PART, |_| 0), out.spread(bit), out.get(&result));
            let new = out.select(&is_own, &all, &old);
            out.set(&result, &new);
        });
        self.fall_into(&done);
        self.get(&result)
    }

    pub(super) fn scatter(
        &mut self,
        addresses: &Value,
        all: &Value,
        mask: &Value,
        has_masks: bool,
    ) {
        let each = Type { count: all.ty.count / addresses.ty.count, ..all.ty };
        let inputs = [addresses.clone(), all.clone(), mask.clone()];
        self.helper("scatter", &inputs, None, |out, params| {
            let (apart, spilled) = (out.name(), out.spill(&params[0]));
            let run = out.expect_run((&params[0], &spilled), each, &params[2], has_masks, &apart);
            out.store_run(&params[1], &run);
            out.line("ret void");
            out.label(&apart);
            out.each_lane(&params[2], &params[..2], None, |out, it| {
                out.store(&it[1], &it[0]);
                None
            })
        });
    }
}
