//! A region that an edit makes claim the display must register last, also after a freeze.

use crate::{
    diagnostic::Diagnostic,
    scene::{NodeId, NodeKind, RegionShape, Scene, path::Edit},
};

/// An enabled region that claims the display. Claims compare in the order in which they register.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct DisplayClaim {
    display_order: f64,
    node: NodeId,
}

fn claims(scene: &Scene) -> Vec<DisplayClaim> {
    let mut claims = Vec::new();
    for (id, node) in scene.nodes.iter().enumerate() {
        let NodeKind::PostProcess(region) = &node.kind else {
            continue;
        };
        if region.shape == RegionShape::Global
            && region.asks_for_display()
            && scene.lineage(id).all(|node| node.common.enabled)
        {
            claims.push(DisplayClaim {
                display_order: region.display_order,
                node: id,
            });
        }
    }
    claims
}

/// The edits that put the new claims of `after` behind those that `before` had too. Empty if they
/// already are.
pub fn edits_for_new_claims(before: &Scene, after: &Scene) -> Result<Vec<Edit>, Diagnostic> {
    let known: Vec<_> = claims(before)
        .iter()
        .map(|claim| before.nodes[claim.node].id)
        .collect();
    let (staying, arriving): (Vec<_>, Vec<_>) = claims(after)
        .into_iter()
        .partition(|claim| known.contains(&after.nodes[claim.node].id));
    let last = staying
        .into_iter()
        .reduce(|last, claim| if claim > last { claim } else { last });
    let Some(last) = last.filter(|last| arriving.iter().any(|claim| claim < last)) else {
        return Ok(Vec::new());
    };
    let order = last.display_order.floor() + 1.0;
    arriving
        .iter()
        .map(|claim| {
            Edit::parse(
                &format!("{}.display_order={order}", after.address(claim.node)),
                "enable",
            )
        })
        .collect()
}
