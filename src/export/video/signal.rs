//! What a video's codes mean, and converting them to light and back. The curves are those of ITU-R
//! BT.2100.

use color::{ColorSpace, DisplayP3, Rec2020};
use glam::{Mat3, Vec3, Vec4};
use half::f16;
use image::{DynamicImage, Rgba32FImage};
use rayon::prelude::*;

use super::probe::MediaStream;
use crate::{Image, export::still::floats};

const HLG: &str = "arib-std-b67";
const PQ: &str = "smpte2084";
/// Tags of standard-range curves that are passed on. Their codes are read as sRGB, as a computer's
/// screen shows them.
const STANDARD_CURVES: [&str; 6] = [
    "bt709",
    "smpte170m",
    "smpte240m",
    "iec61966-2-1",
    "bt2020-10",
    "bt2020-12",
];
const PRIMARIES: [&str; 7] = [
    "bt709",
    "bt470bg",
    "smpte170m",
    "smpte240m",
    "bt2020",
    "smpte431",
    "smpte432",
];

const HLG_A: f64 = 0.178_832_77;
const HLG_B: f64 = 0.284_668_92;
const HLG_C: f64 = 0.559_910_73;
const PQ_M1: f64 = 2610.0 / 16384.0;
const PQ_M2: f64 = 2523.0 / 4096.0 * 128.0;
const PQ_C1: f64 = 3424.0 / 4096.0;
const PQ_C2: f64 = 2413.0 / 4096.0 * 32.0;
const PQ_C3: f64 = 2392.0 / 4096.0 * 32.0;
/// The reference white of BT.2408, which becomes a light of 1: HLG's signal of 75%, and 203 of PQ's
/// 10,000 cd/m².
const HLG_WHITE_SIGNAL: f64 = 0.75;
const PQ_WHITE: f64 = 203.0 / 10_000.0;
/// Light up to this stays as it is when highlights are rolled off.
const KNEE: f32 = 0.6;

/// A video's colour tags, by ffmpeg's names.
#[derive(Clone, Copy)]
pub struct Signal {
    pub(super) primaries: &'static str,
    pub(super) transfer: &'static str,
}

impl Signal {
    pub const SRGB: Self = Self {
        primaries: "bt709",
        transfer: "iec61966-2-1",
    };

    /// Where a tag is missing, this is what players assume.
    pub(super) fn of(stream: &MediaStream) -> Self {
        let transfer = STANDARD_CURVES
            .into_iter()
            .chain([HLG, PQ])
            .find(|&name| name == stream.color_transfer)
            .unwrap_or("bt709");
        let is_wide = [HLG, PQ].contains(&transfer) || stream.color_space.starts_with("bt2020");
        let primaries = PRIMARIES
            .into_iter()
            .find(|&name| name == stream.color_primaries);
        Self {
            primaries: primaries.unwrap_or(if is_wide { "bt2020" } else { "bt709" }),
            transfer,
        }
    }

    pub fn is_hdr(self) -> bool {
        [HLG, PQ].contains(&self.transfer)
    }

    /// Whether its codes look right in a picture file as they are.
    pub fn passes_for_srgb(self) -> bool {
        !self.is_hdr() && self.srgb_from_own().is_none()
    }

    /// The matrix to YCbCr that goes with its primaries.
    pub(super) fn matrix(self) -> &'static str {
        if self.primaries == "bt2020" {
            "bt2020nc"
        } else {
            "bt709"
        }
    }

    /// For wide gamuts. Players take the primaries of standard definition for sRGB's, which they
    /// are close to.
    fn srgb_from_own(self) -> Option<Mat3> {
        let convert = match self.primaries {
            "bt2020" => Rec2020::to_linear_srgb,
            "smpte431" | "smpte432" => DisplayP3::to_linear_srgb,
            _ => return None,
        };
        // Every curve leaves 0 and 1 as they are, so the pure primaries give the columns.
        Some(Mat3::from_cols_array_2d(
            &Vec3::AXES.map(|primary| convert(primary.into())),
        ))
    }

    fn light(self, code: f64) -> f64 {
        match self.transfer {
            HLG => hlg_light(code) / hlg_light(HLG_WHITE_SIGNAL),
            PQ => pq_light(code) / PQ_WHITE,
            _ => crate::value::color::decode(Vec3::splat(code as f32))
                .x
                .into(),
        }
    }
}

fn hlg_light(code: f64) -> f64 {
    if code <= 0.5 {
        code * code / 3.0
    } else {
        (((code - HLG_C) / HLG_A).exp() + HLG_B) / 12.0
    }
}

fn hlg_code(light: f64) -> f64 {
    if light <= 1.0 / 12.0 {
        (3.0 * light).sqrt()
    } else {
        HLG_A * (12.0 * light - HLG_B).ln() + HLG_C
    }
}

fn pq_light(code: f64) -> f64 {
    let root = code.powf(1.0 / PQ_M2);
    ((root - PQ_C1).max(0.0) / (PQ_C2 - PQ_C3 * root)).powf(1.0 / PQ_M1)
}

fn pq_code(light: f64) -> f64 {
    let root = light.powf(PQ_M1);
    ((PQ_C1 + PQ_C2 * root) / (1.0 + PQ_C3 * root)).powf(PQ_M2)
}

/// Turns a signal's codes into premultiplied light.
pub struct LightReader {
    /// The light of each 16-bit code.
    lights: Vec<f32>,
    gamut: Mat3,
    rolls_off: bool,
}

impl LightReader {
    /// Keeps the signal's primaries, so that no colour is lost on the way back to it.
    pub fn in_own_gamut(signal: Signal) -> Self {
        let lights = (0..=u16::MAX)
            .map(|code| signal.light(f64::from(code) / f64::from(u16::MAX)) as f32)
            .collect();
        Self {
            lights,
            gamut: Mat3::IDENTITY,
            rolls_off: false,
        }
    }

    /// `rolls_off` brings HDR's highlights below white, for when no tone curve will.
    pub fn in_srgb_gamut(signal: Signal, rolls_off: bool) -> Self {
        let gamut = signal.srgb_from_own().unwrap_or(Mat3::IDENTITY);
        Self {
            gamut,
            rolls_off: rolls_off && signal.is_hdr(),
            ..Self::in_own_gamut(signal)
        }
    }

    pub fn read(&self, frame: DynamicImage) -> DynamicImage {
        let codes = frame.into_rgba16();
        let mut texels = Rgba32FImage::new(codes.width(), codes.height());
        texels
            .as_chunks_mut::<4>()
            .0
            .par_iter_mut()
            .zip(codes.as_chunks::<4>().0)
            .for_each(|(texel, &[r, g, b, alpha])| {
                let light = (self.gamut
                    * Vec3::from([r, g, b].map(|code| self.lights[usize::from(code)])))
                .max(Vec3::ZERO);
                let light = if self.rolls_off {
                    rolled_off(light)
                } else {
                    light
                };
                let alpha = f32::from(alpha) / f32::from(u16::MAX);
                *texel = (light * alpha).extend(alpha).into();
            });
        texels.into()
    }
}

/// Reinhard's curve above the knee. It scales all channels alike, which keeps the hue.
fn rolled_off(light: Vec3) -> Vec3 {
    let brightest = light.max_element();
    if brightest <= KNEE {
        return light;
    }
    let excess = (brightest - KNEE) / (1.0 - KNEE);
    light * (KNEE + (1.0 - KNEE) * excess / (1.0 + excess)) / brightest
}

/// Turns premultiplied light into the 16-bit codes of an HDR signal.
pub struct HdrWriter {
    /// The code of each half float. Their steps are far finer than those of a 10-bit signal.
    codes: Vec<u16>,
    is_straight: bool,
}

impl HdrWriter {
    pub fn new(signal: Signal, is_straight: bool) -> Self {
        let code_of = |bits: u16| {
            let light = f16::from_bits(bits).min(f16::MAX).to_f64().max(0.0);
            let code = if signal.transfer == HLG {
                hlg_code(light * hlg_light(HLG_WHITE_SIGNAL))
            } else {
                pq_code(light * PQ_WHITE)
            };
            sixteen_bits(code as f32)
        };
        Self {
            codes: (0..=u16::MAX).map(code_of).collect(),
            is_straight,
        }
    }

    pub fn write(&self, light: &Image) -> Image {
        let pixel_of = |texel: Vec4| {
            let color = if self.is_straight && texel.w > 0.0 {
                texel.truncate() / texel.w
            } else {
                texel.truncate()
            };
            let [r, g, b] = color
                .to_array()
                .map(|light| self.codes[usize::from(f16::from_f32(light).to_bits())]);
            [r, g, b, sixteen_bits(texel.w)].map(u16::to_be_bytes)
        };
        let pixels: Vec<_> = floats(light).into_par_iter().map(pixel_of).collect();
        Image {
            bytes: pixels.into_flattened().into_flattened(),
            ..*light
        }
    }
}

fn sixteen_bits(share: f32) -> u16 {
    (share * f32::from(u16::MAX)).round() as u16
}
