//! Keeps only the edges of a graph that no longer path implies.
//!
//! The nodes are dealt into chains, in each of which every node follows the one before. A node
//! remembers its latest ancestor in each chain, which answers "is that an ancestor?" at once.

use smallvec::SmallVec;

/// Some nodes, by their index. There are seldom more than a few.
pub(crate) type Nodes = SmallVec<[u32; 4]>;

/// How many chains a node remembers. Past that, an edge may stay though it is redundant, and the
/// work for each edge stays bounded.
const MAX_CHAINS: usize = 64;

#[derive(Default)]
pub(super) struct Reach {
    /// For each node, the nodes that it waits for.
    pub(super) after: Vec<Nodes>,
    chain_of: Vec<u32>,
    /// For each node: itself, and its latest ancestor in each other chain.
    latest: Vec<Nodes>,
    /// For each chain, its last node.
    tails: Vec<u32>,
    /// For each chain, its latest ancestor of the node being added. Otherwise all `None`.
    found: Vec<Option<u32>>,
}

impl Reach {
    /// Adds a node that must follow these.
    pub(super) fn add(&mut self, nodes: Nodes) -> u32 {
        let (after, ancestors) = self.reduce(nodes);
        self.push(after, ancestors)
    }

    /// A node that follows all of these, or is one of them. It is new only if it must be.
    pub(super) fn join(&mut self, nodes: Nodes) -> Option<u32> {
        match self.reduce(nodes) {
            (after, _) if after.len() < 2 => after.first().copied(),
            (after, ancestors) => Some(self.push(after, ancestors)),
        }
    }

    /// Those of the nodes that are no other's ancestor, and the latest node of each chain among all
    /// of them and their ancestors. In both, the latest comes first.
    fn reduce(&mut self, mut nodes: Nodes) -> (Nodes, Nodes) {
        let Self { chain_of, latest, found, .. } = self;
        let mut chains = SmallVec::<[_; 8]>::new();
        latest_first(&mut nodes);
        nodes.dedup();
        nodes.retain(|&mut node| {
            if found[chain_of[node as usize] as usize] >= Some(node) {
                return false;
            }
            for &ancestor in &latest[node as usize] {
                let chain = chain_of[ancestor as usize] as usize;
                chains.extend(found[chain].is_none().then_some(chain));
                found[chain] = found[chain].max(Some(ancestor));
            }
            true
        });
        let mut ancestors: Nodes = chains.iter().filter_map(|&at| found[at].take()).collect();
        latest_first(&mut ancestors);
        (nodes, ancestors)
    }

    fn push(&mut self, mut after: Nodes, mut ancestors: Nodes) -> u32 {
        let node = self.after.len() as u32;
        let is_tail = |&other: &u32| self.tails[self.chain_of[other as usize] as usize] == other;
        let chain = match ancestors.iter().position(is_tail) {
            Some(at) => self.chain_of[ancestors.remove(at) as usize],
            None => {
                self.tails.push(node);
                self.found.push(None);
                self.tails.len() as u32 - 1
            }
        };
        self.tails[chain as usize] = node;
        self.chain_of.push(chain);
        self.latest.push([node].into_iter().chain(ancestors).take(MAX_CHAINS).collect());
        after.shrink_to_fit();
        self.after.push(after);
        node
    }
}

fn latest_first(nodes: &mut [u32]) {
    nodes.sort_unstable_by(|a, b| b.cmp(a));
}
