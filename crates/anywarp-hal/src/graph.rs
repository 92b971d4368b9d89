//! The steps of a graph, which a back end prepares once and runs many times.

use crate::{Capture, Command};

/// What one node of a graph does.
#[derive(Clone, Copy, Debug)]
pub enum Work<'a> {
    /// Any command but a host function.
    Command(Command<'a>),
    /// Work that was captured. Its host functions are called on every run.
    Captured(Capture),
    /// Nothing: it only stands for the nodes before it.
    Join,
}

/// One step of a graph.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    /// What it does.
    pub work: Work<'a>,
    /// The indices of the earlier nodes that it waits for, each once.
    pub after: &'a [u32],
}
