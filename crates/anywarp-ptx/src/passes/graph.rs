//! Walks of directed graphs whose nodes are numbered from 0. None recurses, since a graph may be deep.

/// The nodes that `roots` lead to, each after all that it leads to other than round a cycle.
pub(super) fn postorder(
    edges: &[Vec<usize>],
    roots: impl IntoIterator<Item = usize>,
) -> Vec<usize> {
    let (mut seen, mut order) = (vec![false; edges.len()], Vec::new());
    roots.into_iter().for_each(|root| visit(edges, root, &mut seen, &mut order));
    order
}

fn visit(edges: &[Vec<usize>], root: usize, seen: &mut [bool], order: &mut Vec<usize>) {
    let mut path = Vec::new();
    if !std::mem::replace(&mut seen[root], true) {
        path.push((root, edges[root].iter()));
    }
    while let Some((node, rest)) = path.last_mut() {
        match rest.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
            Some(&next) => path.push((next, edges[next].iter())),
            None => {
                order.push(*node);
                path.pop();
            }
        }
    }
}

pub(super) fn reversed(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    reversed
}

/// For each node, whether one of `roots` leads to it.
pub(super) fn reached(edges: &[Vec<usize>], roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut seen = vec![false; edges.len()];
    roots.into_iter().for_each(|root| visit(edges, root, &mut seen, &mut Vec::new()));
    seen
}

/// The strongly connected components, each before those that it leads to, by Kosaraju's method.
pub(super) fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let (back, mut seen) = (reversed(edges), vec![false; edges.len()]);
    let component = |root| {
        let mut nodes = Vec::new();
        visit(&back, root, &mut seen, &mut nodes);
        (!nodes.is_empty()).then_some(nodes)
    };
    postorder(edges, 0..edges.len()).into_iter().rev().filter_map(component).collect()
}

pub(super) fn is_cycle(edges: &[Vec<usize>], component: &[usize]) -> bool {
    component.len() > 1 || edges[component[0]].contains(&component[0])
}
