//! A magic circle, drawn from the rim inwards.

use std::f32::consts::TAU;

use glam::Vec2;

use super::line_art::LineArt;
use super::painting::Painting;
use super::script::{LETTERS, SIGILS, write};

const SIDE: u32 = 1024;
/// The points of the hexagram, which everything else lines up with.
const POINTS: usize = SIGILS.len();
/// The share of its band that a letter fills.
const LETTER_HEIGHT: f32 = 0.64;

// Line weights. The finest still shows when the circle is 300 pixels across.
const HEAVY: f32 = 0.016;
const BOLD: f32 = 0.012;
const MEDIUM: f32 = 0.009;
const FINE: f32 = 0.0048;

// The radii of the main rings.
const RIM: f32 = 0.975;
const LETTERS_OUTER: f32 = 0.945;
const LETTERS_INNER: f32 = 0.795;
const DIAL_OUTER: f32 = 0.775;
const DIAL: f32 = 0.73;
const INNER_HEXAGRAM: f32 = 0.68;
const HUB_OUTER: f32 = 0.315;
const HUB_INNER: f32 = 0.215;
const STAR: f32 = 0.19;

/// How far the sigils at the hexagram's points are from the centre, and the size of their frames.
const SIGIL_ORBIT: f32 = 0.655;
const SIGIL_RADIUS: f32 = 0.108;

pub fn runes() -> Painting {
    let mut art = LineArt::new(SIDE);
    draw_rim(&mut art);
    draw_dial(&mut art);
    draw_hexagram(&mut art);
    draw_jewels(&mut art);
    draw_sigils(&mut art);
    draw_hub(&mut art);
    draw_star(&mut art);
    art.finish()
}

/// The direction of the `index`th of `count` spokes, clockwise from the top.
fn spoke(index: usize, count: usize) -> Vec2 {
    Vec2::from_angle(-TAU * index as f32 / count as f32).perp()
}

fn draw_rim(art: &mut LineArt) {
    art.ring(Vec2::ZERO, RIM, HEAVY);
    art.ring(Vec2::ZERO, LETTERS_OUTER, FINE);
    art.ring(Vec2::ZERO, LETTERS_INNER, MEDIUM);
    let baseline = LETTERS_OUTER.midpoint(LETTERS_INNER);
    let height = LETTER_HEIGHT * (LETTERS_OUTER - LETTERS_INNER);
    // Six words, with a diamond before each.
    let word = LETTERS.len() / POINTS;
    let places = LETTERS.len() + POINTS;
    for (index, letter) in LETTERS.iter().enumerate() {
        let up = spoke(index + index / word + 1, places);
        write(art, letter, up * baseline, up, height);
    }
    for index in 0..POINTS {
        let up = spoke(index, POINTS);
        draw_diamond(art, up * baseline, up * 0.6 * height);
    }
}

/// A diamond with a dot in it, whose top is `to_tip` from its centre.
fn draw_diamond(art: &mut LineArt, centre: Vec2, to_tip: Vec2) {
    let to_side = 0.55 * to_tip.perp();
    let corners = [to_tip, to_side, -to_tip, -to_side, to_tip];
    art.line(&corners.map(|corner| centre + corner), FINE);
    art.dot(centre, 0.22 * to_tip.length());
}

fn draw_dial(art: &mut LineArt) {
    const TICKS: usize = 120;

    art.ring(Vec2::ZERO, DIAL_OUTER, FINE);
    art.ring(Vec2::ZERO, DIAL, MEDIUM);
    for index in 0..TICKS {
        let out = spoke(index, TICKS);
        if index.is_multiple_of(5) {
            art.line(&[out * DIAL, out * DIAL_OUTER], MEDIUM);
        } else {
            art.line(&[out * DIAL, out * DIAL.midpoint(DIAL_OUTER)], FINE);
        }
    }
}

fn draw_hexagram(art: &mut LineArt) {
    for index in 0..POINTS {
        let side = [spoke(index, POINTS), spoke(index + 2, POINTS)];
        art.line(&side.map(|corner| corner * DIAL), BOLD);
        art.line(&side.map(|corner| corner * INNER_HEXAGRAM), FINE);
    }
}

/// Fills each gap between the hexagram's points with a jewel on an arc, and some dots.
fn draw_jewels(art: &mut LineArt) {
    const ORBIT: f32 = 0.585;
    const RADIUS: f32 = 0.05;

    // Where the sides of the hexagram cross.
    let notch = DIAL / 3f32.sqrt();
    for index in 0..POINTS {
        let out = spoke(2 * index + 1, 2 * POINTS);
        let turned = |degrees: i16| Vec2::from_angle(f32::from(degrees).to_radians()).rotate(out);
        let arc: Vec<Vec2> = (-21..=21).map(|degrees| turned(degrees) * ORBIT).collect();
        art.line(&arc, FINE);
        art.line(&[out * notch, out * DIAL], FINE);
        art.erase(out * ORBIT, RADIUS);
        art.ring(out * ORBIT, RADIUS, FINE);
        draw_diamond(art, out * ORBIT, out * RADIUS);
        for degrees in [-12, -6, 6, 12] {
            art.dot(turned(degrees) * ORBIT.midpoint(DIAL), MEDIUM);
        }
    }
}

fn draw_sigils(art: &mut LineArt) {
    for (index, sigil) in SIGILS.iter().enumerate() {
        let up = spoke(index, POINTS);
        let centre = up * SIGIL_ORBIT;
        art.erase(centre, SIGIL_RADIUS);
        art.ring(centre, SIGIL_RADIUS, MEDIUM);
        art.ring(centre, 0.82 * SIGIL_RADIUS, FINE);
        write(art, sigil, centre, up, 1.1 * SIGIL_RADIUS);
    }
}

fn draw_hub(art: &mut LineArt) {
    const HUB_LETTERS: usize = 18;
    /// Shares no factor with the alphabet's length, so no letter comes twice.
    const LETTER_STRIDE: usize = 7;

    art.ring(Vec2::ZERO, HUB_OUTER, MEDIUM);
    art.ring(Vec2::ZERO, HUB_INNER, BOLD);
    let baseline = HUB_OUTER.midpoint(HUB_INNER);
    let height = LETTER_HEIGHT * (HUB_OUTER - HUB_INNER);
    for index in 0..HUB_LETTERS {
        let letter = LETTERS[index * LETTER_STRIDE % LETTERS.len()];
        let up = spoke(index, HUB_LETTERS);
        write(art, letter, up * baseline, up, height);
    }
}

fn draw_star(art: &mut LineArt) {
    art.ring(Vec2::ZERO, STAR, FINE);
    for index in 0..POINTS {
        let tip = spoke(index, POINTS) * STAR;
        let next = spoke(index + 1, POINTS) * STAR;
        let hollow = spoke(2 * index + 1, 2 * POINTS) * STAR;
        art.curve(&[tip, 0.09 * hollow, next], MEDIUM);
        art.dot(0.76 * hollow, BOLD);
    }
    art.ring(Vec2::ZERO, 0.28 * STAR, FINE);
    art.dot(Vec2::ZERO, 0.13 * STAR);
}
