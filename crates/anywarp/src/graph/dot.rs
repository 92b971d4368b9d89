//! A graph in Graphviz's language.

use super::Graph;
use crate::recording::{Node, Work};

impl Graph {
    /// The graph in Graphviz's DOT language, for `dot -Tsvg`. Nodes are numbered in the order in
    /// which they were recorded.
    pub fn to_dot(&self) -> String {
        let mut text = String::from("digraph {\n  node [shape=box];\n");
        for (index, (node, after)) in self.nodes.iter().zip(&self.edges).enumerate() {
            let label = label(node).replace('\\', "\\\\").replace('"', "\\\"");
            let label = label.replace('&', "&amp;").replace('\n', "\\n");
            text += &format!("  {index} [label=\"{index}: {label}\"];\n");
            text.extend(after.iter().rev().map(|earlier| format!("  {earlier} -> {index};\n")));
        }
        text + "}\n"
    }
}

pub(super) fn label(node: &Node) -> String {
    let bytes = || node.uses[0].buffer.len();
    match &node.work {
        Work::Launch(launch) => {
            let (name, grid) = (launch.function.name(), launch.grid);
            format!("{name}\n{:?} blocks of {:?}", grid.blocks(), grid.threads())
        }
        Work::Copy => format!("copy {} bytes", bytes()),
        Work::CopyRows { width, height, .. } => format!("copy {height} rows of {width} bytes"),
        Work::Fill(_) => format!("fill {} bytes", bytes()),
        Work::Native(captured) => captured.2.to_string(),
        Work::Join => "join".into(),
    }
}
