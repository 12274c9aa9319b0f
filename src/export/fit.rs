//! Finds what is drawn over a stretch of time, to frame it or to say that it is cut off.

use std::path::Path;

use glam::{UVec2, Vec2};

use super::monitor::Monitor;
use crate::{Camera, Error, Image, Offscreen, Player, scene::path::Edit, world::Bounds};

/// Alpha at which a pixel counts as drawn, and at which an edge through it would be noticed.
const FAINT: u8 = 2;
const PLAIN: u8 = 12;
const PROBE_SIDE: f32 = 192.0;
const MOST_PROBES: usize = 128;
/// What messages call the values that fitting sets.
const ORIGIN: &str = "--fit";
/// From pixels, which count downward, to a pan, which counts upward; and back.
const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);

fn drawn(image: &Image, least: u8) -> Bounds {
    let pixels = image
        .bytes
        .as_chunks::<4>()
        .0
        .iter()
        .zip(0..)
        .filter(|(pixel, _)| pixel[3] >= least);
    let corners = pixels
        .map(|(_, index): (_, u32)| UVec2::new(index % image.width, index / image.width).as_vec2());
    corners.fold(Bounds::EMPTY, |all, corner| {
        all.union(Bounds {
            min: corner,
            max: corner + 1.0,
        })
    })
}

/// How the scene's own view is moved, as [`Camera::Adjusted`] takes it.
#[derive(Clone, Copy, PartialEq)]
struct Shot {
    pan: Vec2,
    zoom: f32,
}

impl Shot {
    const OWN: Self = Self {
        pan: Vec2::ZERO,
        zoom: 1.0,
    };

    /// Unzoomed, with the middle of the scene's own view at this pixel of a canvas.
    fn centred_at(pixel: Vec2, canvas: UVec2) -> Self {
        Self {
            pan: (pixel - canvas.as_vec2() / 2.0) * FLIP_Y,
            zoom: 1.0,
        }
    }

    fn magnified(self, factor: f32) -> Self {
        Self {
            pan: self.pan * factor,
            zoom: self.zoom * factor,
        }
    }

    fn camera(self) -> Option<Camera> {
        Some(Camera::Adjusted {
            pan: self.pan.into(),
            zoom: self.zoom,
            orbit: [0.0; 2],
        })
    }
}

/// Frames all that is drawn at these times in a picture of `size`, until [`undo`].
/// Returns whether it is sure that nothing is cut off, even if it reaches the picture's edge.
pub fn fit(
    offscreen: &mut Offscreen,
    player: &mut Player,
    size: UVec2,
    times: &[f64],
    monitor: &Monitor,
) -> anyhow::Result<bool> {
    let keeps_pixels =
        player.scene.settings.pixel_art && !player.scene.settings.camera.is_perspective();
    let mut prober = Prober {
        offscreen,
        player,
        times,
        monitor,
    };
    prober.set(&["background=\"transparent\"", "pixel_art=false"])?;
    let shot = prober.closest_shot(size)?;
    if keeps_pixels {
        return prober.fit_pixel_art(size, shot);
    }
    prober.set(&[])?;
    prober.player.set_camera(shot.camera());
    Ok(false)
}

/// Gives the player its own view back, for the next bake.
pub fn undo(player: &mut Player) -> anyhow::Result<()> {
    player.set_camera(None);
    set_only(player, &[])
}

/// Makes these the only values that fitting has set.
fn set_only(player: &mut Player, assignments: &[&str]) -> anyhow::Result<()> {
    let dropped = player
        .document
        .overrides
        .extract_if(.., |edit| edit.span.source.path == Path::new(ORIGIN))
        .count();
    for assignment in assignments {
        player
            .document
            .overrides
            .push(Edit::parse(assignment, ORIGIN).map_err(Error::from)?);
    }
    if dropped + assignments.len() > 0 {
        player.reload()?;
    }
    Ok(())
}

fn reaches_edge(bounds: Bounds, size: Vec2) -> bool {
    bounds.min.min_element() <= 0.0 || (size - bounds.max).min_element() <= 0.0
}

/// Draws trial frames.
struct Prober<'a> {
    offscreen: &'a mut Offscreen,
    player: &'a mut Player,
    times: &'a [f64],
    monitor: &'a Monitor,
}

impl Prober<'_> {
    fn set(&mut self, assignments: &[&str]) -> anyhow::Result<()> {
        set_only(self.player, assignments)
    }

    /// The pixels that are drawn at any of the times.
    fn bounds(&mut self, size: UVec2, shot: Shot) -> anyhow::Result<Bounds> {
        self.player.set_camera(shot.camera());
        let mut bounds = Bounds::EMPTY;
        for &time in self
            .times
            .iter()
            .step_by(self.times.len().div_ceil(MOST_PROBES))
        {
            self.monitor.reach(0.0)?;
            self.player.seek(time);
            bounds = bounds.union(drawn(
                &self.offscreen.render(self.player, size.into())?,
                FAINT,
            ));
        }
        Ok(bounds)
    }

    /// Backs off until all is in view, then closes in. The scene's own view is kept for what
    /// is empty or has no end.
    fn closest_shot(&mut self, size: UVec2) -> anyhow::Result<Shot> {
        const LEAST_ZOOM: f32 = 0.02;
        const MOST_CLOSE_LOOKS: usize = 4;
        const MARGIN_PIXELS: f32 = 4.0;
        let probe = (size.as_vec2() * PROBE_SIDE / size.max_element() as f32).ceil();
        let density = (probe / self.player.scene.size()).min_element();
        let closer = |shot: Shot, bounds: Bounds, share: f32| {
            let off_centre = (bounds.center() - probe / 2.0) * FLIP_Y / density;
            let room = (probe / (bounds.size() + MARGIN_PIXELS)).min_element();
            Shot {
                pan: shot.pan - off_centre,
                ..shot
            }
            .magnified(room * share)
        };
        let mut shot = Shot::OWN.magnified(0.5);
        let mut bounds = self.bounds(probe.as_uvec2(), shot)?;
        while bounds.is_empty() || reaches_edge(bounds, probe) {
            if shot.zoom <= LEAST_ZOOM {
                return Ok(Shot::OWN);
            }
            shot = shot.magnified(1.0 / 3.0);
            bounds = self.bounds(probe.as_uvec2(), shot)?;
        }
        // A close look leaves room, since faint light and thin tips show up only when they are near.
        for _ in 0..MOST_CLOSE_LOOKS {
            shot = closer(shot, bounds, 0.8);
            bounds = self.bounds(probe.as_uvec2(), shot)?;
            if bounds.is_empty() || !reaches_edge(bounds, probe) {
                break;
            }
        }
        Ok(if bounds.is_empty() {
            Shot::OWN
        } else {
            closer(shot, bounds, 1.0)
        })
    }

    /// Zooming would make some of the art's pixels wider than others. So it is drawn unzoomed and
    /// moved by whole pixels, on the smallest canvas that holds it and that enlarges to `size` by a
    /// whole factor.
    fn fit_pixel_art(&mut self, size: UVec2, closest: Shot) -> anyhow::Result<bool> {
        /// Below this, the art is surely larger than the picture.
        const LEAST_ENLARGEMENT: f32 = 0.75;
        let own_size = self.player.scene.size();
        let sized = |canvas: UVec2| format!("size=({}, {})", canvas.x, canvas.y);
        let at_full_size = closest.magnified((size.as_vec2() / own_size).min_element());
        if at_full_size.zoom >= LEAST_ENLARGEMENT {
            let roomy = (size.as_vec2() / at_full_size.zoom).ceil().as_uvec2() + 8;
            // On a side with an odd number of pixels, the middle lies within one.
            let half_pixel = (own_size.round() / 2.0).fract();
            let middle =
                (roomy.as_vec2() / 2.0 + closest.pan / closest.zoom * FLIP_Y).floor() + half_pixel;
            self.set(&["background=\"transparent\"", &sized(roomy)])?;
            let bounds = self.bounds(roomy, Shot::centred_at(middle, roomy))?;
            let canvases = (1..=size.min_element())
                .rev()
                .filter(|factor| size % *factor == UVec2::ZERO)
                .map(|factor| size / factor);
            let mut fitting = canvases.filter(|canvas| bounds.size().cmple(canvas.as_vec2()).all());
            if let Some(canvas) = fitting
                .next()
                .filter(|_| !bounds.is_empty() && !reaches_edge(bounds, roomy.as_vec2()))
            {
                let margin = ((canvas.as_vec2() - bounds.size()) / 2.0).floor();
                self.set(&[&sized(canvas)])?;
                self.player
                    .set_camera(Shot::centred_at(middle - bounds.min + margin, canvas).camera());
                return Ok(true);
            }
        }
        if closest == Shot::OWN {
            undo(self.player)?;
            return Ok(false);
        }
        // It must shrink, which loses least with a pixel of the canvas for each of the picture.
        self.set(&[&sized(size)])?;
        self.player.set_camera(at_full_size.camera());
        Ok(false)
    }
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
        let converted =
            (image.bytes.len() > 4 * (image.width * image.height) as usize).then(|| {
                eight_bit(
                    super::still::floats(image)
                        .iter()
                        .flat_map(|c| {
                            c.with_w(c.max_element())
                                .to_array()
                                .map(|value| (value * 255.0) as u8)
                        })
                        .collect(),
                )
            });
        let (image, size) = (
            converted.as_ref().unwrap_or(image),
            UVec2::new(image.width, image.height).as_vec2(),
        );
        let pixels = image.bytes.as_chunks::<4>().0;
        let differs = |pixel: &[u8; 4]| {
            pixel
                .iter()
                .zip(pixels[0])
                .any(|(a, b)| a.abs_diff(b) >= FAINT)
        };
        self.is_visible |= pixels.iter().any(differs) || (!is_opaque && pixels[0][3] >= FAINT);
        let bounds = drawn(image, PLAIN);
        self.is_cut_off |= !is_opaque && reaches_edge(bounds, size);
    }

    /// `is_known_whole` is for an effect that was fitted to the very edge.
    pub fn warning(&self, is_known_whole: bool) -> Option<&'static str> {
        if !self.is_visible {
            Some(
                "nothing is visible in any cell; check --start, --duration and the camera, or pass --fit",
            )
        } else if self.is_cut_off && !is_known_whole {
            Some("the effect is cut off by the edge of its cell; --fit frames all of it")
        } else {
            None
        }
    }
}
