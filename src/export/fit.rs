//! Finds what is drawn over a stretch of time, to frame it or to say that it is cut off.

use glam::{UVec2, Vec2};

use crate::{Camera, Image, Offscreen, Player, scene::path::Edit, world::Bounds};

/// Alpha at which a pixel counts as drawn, and at which an edge through it would be noticed.
const FAINT: u8 = 2;
const PLAIN: u8 = 12;
const PROBE_SIDE: f32 = 192.0;
const MOST_PROBES: usize = 128;

fn drawn(image: &Image, least: u8) -> Bounds {
    let pixels = image.bytes.as_chunks::<4>().0.iter().zip(0..).filter(|(pixel, _)| pixel[3] >= least);
    let corners = pixels.map(|(_, index): (_, u32)| UVec2::new(index % image.width, index / image.width).as_vec2());
    corners.fold(Bounds::EMPTY, |all, corner| all.union(Bounds { min: corner, max: corner + 1.0 }))
}

/// Sets the camera so that all that is drawn at these times just fits a picture of `size`.
pub fn fit(offscreen: &mut Offscreen, player: &mut Player, size: UVec2, times: &[f64]) -> anyhow::Result<()> {
    let probe = (size.as_vec2() * PROBE_SIDE / size.max_element() as f32).ceil();
    let density = (probe / Vec2::from(player.size())).min_element();
    player.overrides.extend(["background=\"transparent\"", "pixel_art=false"].map(|edit| Edit::parse(edit, "--fit")).into_iter().flatten());
    player.reload()?;
    let (mut pan, mut zoom, mut is_settled) = (Vec2::ZERO, 0.5, false);
    for _ in 0..8 {
        player.set_camera(Some(Camera::Adjusted { pan: pan.into(), zoom, orbit: [0.0; 2] }));
        let mut bounds = Bounds::EMPTY;
        for &time in times.iter().step_by(times.len().div_ceil(MOST_PROBES)) {
            player.seek(time);
            bounds = bounds.union(drawn(&offscreen.render(player, probe.as_uvec2().into())?, FAINT));
        }
        let reaches_edge = bounds.min.min_element() <= 0.0 || (probe - bounds.max).min_element() <= 0.0;
        if (bounds.is_empty() || reaches_edge) && zoom > 0.02 && !is_settled {
            (pan, zoom) = (pan / 3.0, zoom / 3.0);
            continue;
        } else if bounds.is_empty() || (reaches_edge && !is_settled) {
            (pan, zoom) = (Vec2::ZERO, 1.0);
            break;
        }
        // The first close look leaves room, since faint light shows up only when it is near.
        let closer = (probe / (bounds.size() + 4.0)).min_element() * if is_settled { 1.0 } else { 0.8 };
        (pan, zoom) = ((pan - (bounds.center() - probe / 2.0) * Vec2::new(1.0, -1.0) / density) * closer, zoom * closer);
        if std::mem::replace(&mut is_settled, true) {
            break;
        }
    }
    player.overrides.truncate(player.overrides.len() - 2);
    player.set_camera(Some(Camera::Adjusted { pan: pan.into(), zoom, orbit: [0.0; 2] }));
    Ok(player.reload()?)
}

/// What the frames of a bake have shown.
#[derive(Default)]
pub struct Coverage {
    is_visible: bool,
    is_cut_off: bool,
}

impl Coverage {
    pub fn note(&mut self, image: &Image, is_opaque: bool) {
        let eight_bit = |bytes: Vec<u8>| Image { bytes, ..*image };
        let converted = (image.bytes.len() > 4 * (image.width * image.height) as usize).then(|| {
            eight_bit(
                super::still::floats(image)
                    .iter()
                    .flat_map(|c| c.with_w(c.max_element()).to_array().map(|value| (value * 255.0) as u8))
                    .collect(),
            )
        });
        let (image, size) = (converted.as_ref().unwrap_or(image), UVec2::new(image.width, image.height).as_vec2());
        let pixels = image.bytes.as_chunks::<4>().0;
        let differs = |pixel: &[u8; 4]| pixel.iter().zip(pixels[0]).any(|(a, b)| a.abs_diff(b) >= FAINT);
        self.is_visible |= pixels.iter().any(differs) || (!is_opaque && pixels[0][3] >= FAINT);
        let bounds = drawn(image, PLAIN);
        self.is_cut_off |= !is_opaque && (bounds.min.min_element() <= 0.0 || (size - bounds.max).min_element() <= 0.0);
    }

    pub fn report(&self) {
        if !self.is_visible {
            eprintln!("warning: nothing is visible in any cell; check --start, --duration and the camera, or pass --fit");
        } else if self.is_cut_off {
            eprintln!("warning: the effect is cut off by the edge of its cell; --fit frames all of it");
        }
    }
}
