//! The window's controls as JSON, for `fxrun ctl controls`.

use std::collections::HashMap;

use egui::accesskit::{Node, TreeUpdate};
use serde_json::{Value, json};

/// Each that has a name, from the top down and then from the left.
pub fn list(tree: &TreeUpdate, pixels_per_point: f32) -> Value {
    let by_id: HashMap<_, _> = tree.nodes.iter().map(|(id, node)| (id, node)).collect();
    let placed = |(_, node): &(_, Node)| {
        let labelled_by = node.labelled_by().first().and_then(|id| by_id.get(id));
        let name = labelled_by
            .and_then(|other| other.label())
            .or(node.label())
            .or(node.value())?;
        let bounds = node.bounds()?;
        let edges = [bounds.x0, bounds.y0, bounds.x1, bounds.y1];
        let pixels = edges.map(|edge| (edge * f64::from(pixels_per_point)).round() as i64);
        Some((pixels, name.to_owned(), format!("{:?}", node.role())))
    };
    let mut controls: Vec<_> = tree.nodes.iter().filter_map(placed).collect();
    controls.sort_by_key(|&([left, top, _, bottom], ..)| (top + bottom, left));
    let as_json = |(rect, name, role)| json!({"name": name, "role": role, "rect": rect});
    controls.into_iter().map(as_json).collect()
}
