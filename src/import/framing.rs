//! Plays an imported effect, to give it a view and a duration that fit.

use glam::{Vec2, Vec3};

use crate::{Offscreen, Player, authoring::numbers::round_step};

const MOMENTS: u32 = 8;
/// The share of the particles that may lie beyond each side.
const STRAYS: f32 = 0.005;
const MARGIN: f32 = 1.1;
/// The view's sides are multiples of this, within the range that follows.
const GRID: f32 = 32.0;
const SIDES: [f32; 2] = [64.0, 2048.0];
/// Neither dark smoke nor light is lost on it.
const BACKGROUND: &str = "background: \"#303038\"";

/// The scene's own fields.
pub fn settings(offscreen: &mut Offscreen, player: &mut Player) -> anyhow::Result<Vec<String>> {
    let scene = player.scene.clone();
    let plays = scene.active_roots.iter().map(|&id| &scene.nodes[id]);
    let is_endless = plays
        .filter(|node| node.emitter().is_some())
        .any(|node| node.gone_at().is_infinite());
    let duration = if is_endless {
        round_step((2.0 * scene.longest_chain).max(1.0))
    } else {
        player.duration()
    };

    let mut edges: [Vec<f32>; 4] = Default::default();
    for moment in 0..MOMENTS {
        player.seek(duration * (f64::from(moment) + 0.5) / f64::from(MOMENTS));
        let emitters = offscreen.inspect_particles(player, [1, 1])?.emitters;
        for particle in emitters
            .into_iter()
            .flat_map(|emitter| emitter.particles)
            .flatten()
        {
            let center = Vec3::from(particle.position).truncate();
            let radius = Vec2::from(particle.size).max_element() / 2.0;
            // How far it reaches to the left, down, right and up.
            for (edge, reach) in edges
                .iter_mut()
                .zip([-center.x, -center.y, center.x, center.y])
            {
                edge.extend(Some(reach + radius).filter(|own| own.is_finite()));
            }
        }
    }
    let [left, down, right, up] = edges.map(|mut reaches| {
        reaches.sort_by(|one, other| other.total_cmp(one));
        let nearly_farthest = reaches.get((reaches.len() as f32 * STRAYS) as usize);
        // The origin stays in view.
        nearly_farthest.map_or(0.0, |reach| reach.max(0.0))
    });
    let size = Vec2::new(left + right, down + up) * MARGIN;
    // Of one that is too large, the part about the origin is shown.
    let shown = (SIDES[1] / size).min(Vec2::ONE);
    let size = size * shown;
    let off_center = Vec2::new(right - left, up - down) / 2.0 * shown;
    // A view that is nearly centred is made so.
    let is_off = off_center.abs().cmpgt(size / 10.0);
    let center = Vec2::select(is_off, (off_center / 10.0).round() * 10.0, Vec2::ZERO) + 0.0;
    let size = size + 2.0 * (off_center - center).abs();
    let size = ((size / GRID).ceil() * GRID).clamp(Vec2::splat(SIDES[0]), Vec2::splat(SIDES[1]));

    let mut settings = vec![format!("size: ({}, {})", size.x, size.y)];
    if center != Vec2::ZERO {
        settings.push(format!("camera: (position: ({}, {}))", center.x, center.y));
    }
    if is_endless {
        settings.push(format!("duration: {duration}"));
    }
    settings.push(BACKGROUND.into());
    Ok(settings)
}
