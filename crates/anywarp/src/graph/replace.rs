//! Changing a graph's scalars, grids and buffers. A change is checked whole before any of it is made, and
//! keeps every overlap as it was, so the edges stay right.

use super::Graph;
use crate::arg::{Given, KernelArg, Slot, Use, Value};
use crate::memory::Recorded;
use crate::recording::{Node, Work};
use crate::sync::lock;
use crate::{Error, Grid, RawDeviceBuffer, Result, Submission};
use anywarp_hal::{Cause, Mode};
use std::sync::Arc;

impl Graph {
    /// Gives a new value to every argument that was recorded as
    /// [`arg::variable(name, …)`](crate::arg::variable). Replays already submitted are unaffected.
    pub fn set_variable(&mut self, name: &str, value: impl KernelArg) -> Result<()> {
        let variables = || {
            self.nodes.iter().enumerate().flat_map(|(node, own)| {
                let slots = slots(own).iter().enumerate();
                slots.filter_map(move |(index, slot)| Some((slot.name()?, (node, index))))
            })
        };
        let places: Vec<_> =
            variables().filter(|(own, _)| *own == name).map(|(_, place)| place).collect();
        if places.is_empty() {
            let mut names = Vec::new();
            for (name, _) in variables() {
                if names.len() < 20 && !names.contains(&name) {
                    names.push(name);
                }
            }
            let message = match names.is_empty() {
                true => {
                    format!("the graph has no variable `{name}`; record it with `arg::variable`")
                }
                false => format!("the graph has no variable `{name}`; it has {names:?}"),
            };
            return Err(Error::new(Cause::NotFound, message));
        }
        self.set_values(&places, &value)
    }

    /// Gives a new value to the parameter at `index` of one launch, which is named by the token
    /// that it returned while recording. Replays already submitted are unaffected.
    pub fn set_scalar(
        &mut self,
        launch: &Submission,
        index: usize,
        value: impl KernelArg,
    ) -> Result<()> {
        self.set_values(&[(self.node_of(launch)?, index)], &value)
    }

    /// Gives a new grid to one launch, which is named by the token that it returned while recording.
    /// With an empty grid it launches nothing. Replays already submitted are unaffected.
    pub fn set_grid(&mut self, launch: &Submission, grid: Grid) -> Result<()> {
        self.context.state().enter()?;
        let (index, overlap) = (self.node_of(launch)?, self.overlap);
        let was_plain = self.nodes[index].is_plain_launch();
        let Work::Launch(launch) = &mut self.nodes[index].work else {
            unreachable!("`node_of` says so")
        };
        grid.check(&launch.function)?;
        let could_be_early = launch.can_start_early(overlap);
        launch.grid = grid;
        // Anything else changes the kind of the node, or of its edges.
        if launch.can_start_early(overlap) == could_be_early
            && was_plain
            && self.nodes[index].is_plain_launch()
        {
            self.prepared().changed.insert(index);
        } else {
            self.choose_starts();
            self.discard(&mut lock(&self.prepared));
        }
        Ok(())
    }

    fn node_of(&self, launch: &Submission) -> Result<usize> {
        let place = |index| self.moved.get(index).copied().unwrap_or(index);
        let node = (launch.number as usize).checked_sub(1).map(place).filter(|&node| {
            Arc::ptr_eq(launch.stream.timeline(), &self.origin)
                && matches!(self.nodes[node].work, Work::Launch(_))
        });
        node.ok_or_else(|| {
            Error::invalid("the token is not of a launch that was recorded in this graph")
        })
    }

    fn set_values(&mut self, places: &[(usize, usize)], value: &dyn KernelArg) -> Result<()> {
        let mut values = Vec::new();
        for &(node, index) in places {
            if let Work::Launch(launch) = &self.nodes[node].work {
                values.push(Value::replacing(&launch.function, &launch.slots, index, value)?);
            }
        }
        for (&(node, index), value) in places.iter().zip(values) {
            if let Work::Launch(launch) = &mut self.nodes[node].work {
                launch.slots[index] = Slot::Value(value);
                self.prepared().changed.insert(node);
            }
        }
        Ok(())
    }

    /// Makes later replays use `new` wherever they used `old` or a part of it. Both are given as to
    /// a launch: `new` by `&mut` if the graph writes it.
    ///
    /// It fails, and changes nothing, if `new` has another type, is shorter, or overlaps something
    /// else that the graph uses; or if a step uses bytes both in and outside `old`, or has its
    /// address where it can't be changed, as native work does.
    pub fn replace_buffer(&mut self, old: impl KernelArg, new: impl KernelArg) -> Result<()> {
        self.replace(&[(Given::new(&old)?, Given::new(&new)?)])
    }

    /// Replaces each of two buffers with the other, as for the input and output of an iteration.
    pub fn swap_buffers(&mut self, a: impl KernelArg, b: impl KernelArg) -> Result<()> {
        let (a, b) = (Given::new(&a)?, Given::new(&b)?);
        if a.raw.overlaps(b.raw) {
            return Err(refusal("the two overlap, so they would alias differently".into()));
        }
        self.replace(&[(a, b), (b, a)])
    }

    fn replace(&mut self, pairs: &[(Given<'_>, Given<'_>)]) -> Result<()> {
        let mut targets = Vec::new();
        for (old, new) in pairs {
            self.context.check_same(old.raw.context(), "the buffer to replace")?;
            self.context.check_same(new.raw.context(), "the replacement")?;
            if let Some((expected, found)) = old.type_mismatch(new) {
                return Err(refusal(format!(
                    "expected a buffer of {expected}, found a buffer of {found}"
                )));
            }
            let (needs, has) = (old.raw.len(), new.raw.len());
            if has < needs {
                let (has, needs) = (old.count(has), old.count(needs));
                return Err(refusal(format!(
                    "the replacement is shorter: it has {has}, and needs {needs}"
                )));
            }
            if old.raw.is_global() || new.raw.is_global() {
                return Err(refusal("a module's global would alias differently, since its kernels use it unnamed; copy to or from it instead".into()));
            }
            targets.push(new.raw.part(0..needs));
        }
        let mut moves = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let refusal = |why: &str| refusal(format!("node {index} ({}) {why}", title(node)));
            for (at, used) in node.uses.iter().enumerate() {
                match pairs.iter().find(|(old, _)| old.raw.overlaps(&used.buffer)) {
                    Some((old, new)) => {
                        moves.push((index, at, moved(used, old, new).map_err(refusal)?))
                    }
                    None if targets.iter().any(|target| target.overlaps(&used.buffer)) => {
                        return Err(refusal(
                            "already uses the replacement, so the buffers would alias differently; record again, or see `swap_buffers`",
                        ));
                    }
                    None => {}
                }
            }
        }
        if moves.is_empty() {
            return Err(refusal("the graph doesn't use it".into()));
        }
        for (index, at, buffer) in moves {
            self.nodes[index].uses[at].buffer = Recorded::new(&buffer);
            self.prepared().changed.insert(index);
        }
        self.prepared().claims.clear();
        Ok(())
    }
}

fn slots(node: &Node) -> &[Slot] {
    if let Work::Launch(launch) = &node.work { &launch.slots } else { &[] }
}

fn title(node: &Node) -> String {
    super::dot::label(node).lines().next().unwrap_or_default().into()
}

/// The part of `new` that stands for the part of `old` that is used, or what is wrong with the use.
fn moved(used: &Use, old: &Given<'_>, new: &Given<'_>) -> Result<RawDeviceBuffer, &'static str> {
    let start = used.buffer.address().checked_sub(old.raw.address()).map(|start| start as usize);
    let range = start.map(|start| start..start + used.buffer.len());
    let range = range.filter(|range| range.end <= old.raw.len()).ok_or(
        "uses bytes both in and outside it, which would alias differently; replace the whole",
    )?;
    let align = used.align.ok_or(
        "has its address where it can't be changed; copy into the buffer instead, or record again",
    )?;
    let part = new.raw.part(range);
    if !part.address().is_multiple_of(align as u64) {
        return Err("would get a misaligned part of the replacement");
    }
    if used.mode == Mode::Write && !new.is_writable {
        return Err("writes it, but the replacement was passed by shared reference; pass `&mut`");
    }
    Ok(part)
}

#[cold]
fn refusal(why: String) -> Error {
    Error::invalid(format!("can't replace the buffer: {why}"))
}
