//! Finds the node that is drawn at a point, by drawing some nodes without the others. So a click
//! finds one particle, and passes through the holes of a ring.

use glam::{IVec2, UVec2, Vec2};

use crate::{
    Error, Image, Offscreen, Player,
    scene::{NodeId, NodeKind},
};

/// The longer side of the trial pictures.
const SIDE: f32 = 320.0;
/// Pixels of those, to each side of the point.
const REACH: i32 = 2;
/// A node that changes no channel by this much is too faint to have been meant.
const VISIBLE: u8 = 14;

/// The last of the candidates that is drawn at `point`, in a picture of `size`.
pub fn node_at(
    offscreen: &mut Offscreen,
    player: &mut Player,
    candidates: &[NodeId],
    size: Vec2,
    point: Vec2,
) -> Result<Option<NodeId>, Error> {
    let scale = SIDE / size.max_element();
    let trial_size = (size * scale).round().as_uvec2().max(UVec2::ONE);
    let mut pixels_of = |nodes: &[NodeId]| -> Result<Vec<u8>, Error> {
        player.draw_only(Some(nodes));
        let format = wgpu::TextureFormat::Rgba8Unorm;
        offscreen.submit(player, trial_size, format, None, |target| {
            target.without_regions()
        })?;
        Ok(around(
            &offscreen.receive()?.image(),
            (point * scale).as_ivec2(),
        ))
    };
    let empty = pixels_of(&[])?;
    let mut is_any_there = |nodes: &[NodeId]| -> Result<bool, Error> {
        let mut channels = pixels_of(nodes)?.into_iter().zip(&empty);
        Ok(channels.any(|(drawn, &empty)| drawn.abs_diff(empty) >= VISIBLE))
    };
    if !is_any_there(candidates)? {
        return Ok(None);
    }
    let mut left = candidates;
    while left.len() > 1 {
        let (earlier, later) = left.split_at(left.len() / 2);
        left = if is_any_there(later)? { later } else { earlier };
    }
    Ok(left.first().copied())
}

/// Those that draw something of their own, in the order of the file.
pub fn drawn_nodes(player: &Player) -> Vec<NodeId> {
    let only_drawn = player.events.only_drawn.as_ref();
    let mut drawn = Vec::new();
    for (id, node) in player.scene.enabled_nodes() {
        let is_unseen = matches!(
            node.kind,
            NodeKind::Group
                | NodeKind::Light(_)
                | NodeKind::ForceField(_)
                | NodeKind::Collider(_)
                | NodeKind::PostProcess(_)
        );
        if !is_unseen && only_drawn.is_none_or(|ids| ids.contains(&node.id)) {
            drawn.push(id);
        }
    }
    drawn
}

fn around(image: &Image, middle: IVec2) -> Vec<u8> {
    let last = UVec2::new(image.width, image.height).as_ivec2() - 1;
    let pixels = image.bytes.as_chunks::<4>().0;
    let mut channels = Vec::new();
    for y in -REACH..=REACH {
        for x in -REACH..=REACH {
            let at = (middle + IVec2::new(x, y))
                .clamp(IVec2::ZERO, last)
                .as_uvec2();
            channels.extend(pixels[(at.y * image.width + at.x) as usize]);
        }
    }
    channels
}
