//! Shuffles, votes, matches and reductions, once their lanes have met.

use super::Emitter;
use super::arithmetic::letter;
use super::llvm::{Type, Value, Writer};
use super::registers::Held;
use crate::ir::{self, Exchange, Instruction, Sign};

impl Emitter<'_> {
    /// `offered` has each lane's second operand, and `present` the lanes that have come.
    pub(super) fn exchange(
        &mut self,
        kind: Exchange,
        instruction: &Instruction,
        offered: Option<Value>,
        present: &Value,
    ) -> Vec<Held> {
        let Some(offered) = offered else { return Vec::new() };
        if kind == Exchange::Shuffle {
            let is_present = self.out.spread(present);
            let values = self.out.select(&is_present, &offered, &offered.like(0));
            return vec![self.permute(&values, instruction.operands[2])];
        }
        let shape = self.analysis.shape(instruction.operands[0]);
        let is_enough = if kind == Exchange::Ballot {
            shape.is_flat()
        } else {
            shape.is_uniform(self.layout) && kind != Exchange::Match
        };
        let members =
            self.read_sample(instruction.operands[0], if is_enough { shape.group } else { 1 });
        let present = self.out.pick(present, members.ty.count, |_| 0);
        let partners = self.out.binary("and", &members, &present);
        let result = match kind {
            Exchange::Ballot => {
                let votes = self.out.gather_bits(&offered);
                let votes = self.out.pick(&votes, partners.ty.count, |_| 0);
                self.out.binary("and", &partners, &votes)
            }
            _ if is_enough => self.out.reduce(kind, &offered, &partners),
            _ => self.out.lane_by_lane(kind, &offered, &partners),
        };
        vec![Held::flat(result, self.layout)]
    }

    pub(super) fn permute(&mut self, values: &Value, source: ir::Value) -> Held {
        Held::flat(self.permuted(values, source), self.layout)
    }

    fn permuted(&mut self, values: &Value, source: ir::Value) -> Value {
        let lanes = self.layout.lanes;
        if self.analysis.shape(source).is_uniform(self.layout) {
            let source = self.read(source).bases;
            let source = self.out.with("and", &source, (lanes - 1).into());
            return self.out.element(values, &source);
        }
        if let Some(sources) =
            source.as_register().and_then(|it| self.analysis.lane_constants.get(&it))
        {
            return self.out.pick(values, lanes, |lane| sources[lane as usize] as u32 % lanes);
        }
        let sources = self.read_vector(source);
        self.out.function("permute", &[values.clone(), sources], values.ty, |out, params| {
            let sources = out.with("and", &params[1], (lanes - 1).into());
            let picked = |lane| {
                let source = out.pick(&sources, 1, |_| lane);
                out.element(&params[0], &source)
            };
            let picked = Vec::from_iter((0..lanes).map(picked));
            out.concatenate(&picked)
        })
    }
}

impl Writer<'_> {
    /// Combines the values of some lanes.
    fn reduce(&mut self, kind: Exchange, values: &Value, lanes: &Value) -> Value {
        let (name, neutral) = match kind {
            Exchange::Min(sign) => {
                (format!("{}min", letter(sign)), u32::MAX >> u32::from(sign == Sign::Signed))
            }
            Exchange::Max(sign) => {
                (format!("{}max", letter(sign)), u32::from(sign == Sign::Signed) << 31)
            }
            Exchange::And => ("and".into(), u32::MAX),
            Exchange::Or => ("or".into(), 0),
            Exchange::Xor => ("xor".into(), 0),
            _ => ("add".into(), 0),
        };
        let counts = self.spread(lanes);
        let values = self.select(&counts, values, &values.like(neutral.into()));
        self.intrinsic(Type::scalar(32), &format!("vector.reduce.{name}"), &[&values])
    }

    /// A match, or a reduction in which each lane has partners of its own.
    fn lane_by_lane(&mut self, kind: Exchange, offered: &Value, partners: &Value) -> Value {
        let ty = if kind == Exchange::Match { partners.ty } else { offered.ty };
        self.function(
            &format!("{kind:?}"),
            &[offered.clone(), partners.clone()],
            ty,
            |out, params| {
                let in_lane = |out: &mut Writer<'_>, own: &[Value]| {
                    if kind != Exchange::Match {
                        return Some(out.reduce(kind, &params[0], &own[1]));
                    }
                    let wanted = out.pick(&own[0], ty.count, |_| 0);
                    let is_equal = out.compare("eq", &params[0], &wanted);
                    let equal = out.gather_bits(&is_equal);
                    Some(out.binary("and", &equal, &own[1]))
                };
                let every = Type::scalar(ty.count).splat(u64::MAX);
                out.each_lane(&every, params, Some(ty), in_lane).expect("it has a result")
            },
        )
    }
}
