//! Colour tables stored as pictures: Hald images, strips and grids.

use glam::{UVec3, Vec3};
use image::Rgb32FImage;

use super::table::{ColorTable, TablePart};
use crate::{
    assets::{File, decode::decode_data},
    diagnostic::Diagnostic,
};

/// One entry for each 8-bit code.
const LARGEST: u32 = 256;
/// How many times smoother one reading of a picture must be than the other, to be taken for the
/// right one.
const CLEAR_MARGIN: f64 = 2.0;

#[derive(Clone, Copy)]
enum Layout {
    /// The entries one after another, red changing fastest and blue slowest.
    Hald,
    /// A square tile for each blue, in rows. Red grows to the right, and green downward. A strip is
    /// one row or column of them.
    Tiles,
    /// The same with green growing upward, as Unity has it.
    FlippedTiles,
}

struct Pictured {
    pixels: Rgb32FImage,
    /// Entries along each axis.
    size: u32,
}

pub fn read(file: &File) -> Result<ColorTable, Diagnostic> {
    let pixels = decode_data(file)?.into_rgb32f();
    let (width, height) = pixels.dimensions();
    let refusal = |why: &str| {
        Diagnostic::error(format!(
            "{} is {width}×{height}, {why}",
            file.path.display()
        ))
    };
    let size = f64::from(width * height).cbrt().round() as u32;
    if size < 2 || size.pow(3) != width * height || width % size != 0 || height % size != 0 {
        let hint = "a table of N entries a side is a Hald image, or N tiles of N×N pixels: 256×16, 32×1024 or 512×512, for example";
        return Err(refusal("which is not the size of a colour table").hint(hint));
    }
    if size > LARGEST {
        return Err(refusal(&format!(
            "a table of {size} entries a side; the limit is {LARGEST}"
        )));
    }
    if !pixels.iter().all(|value| value.is_finite()) {
        return Err(refusal("and holds values that are not finite"));
    }

    let pictured = Pictured { pixels, size };
    let Some(layout) = named_layout(file).or_else(|| pictured.evident_layout()) else {
        let hint = "end its name in `.hald.png` or `.grid.png` to say which";
        return Err(refusal(
            "and its colours do not show whether it is a Hald image or a grid of tiles",
        )
        .hint(hint));
    };
    let entries = pictured
        .places()
        .map(|place| pictured.entry(layout, place))
        .collect();
    Ok(ColorTable {
        curves: TablePart::default(),
        cube: TablePart {
            size: size as usize,
            ..TablePart::default()
        },
        entries,
    })
}

/// The layout that a name such as `warm.hald.png` states.
fn named_layout(file: &File) -> Option<Layout> {
    match file
        .path
        .with_extension("")
        .extension()?
        .to_ascii_lowercase()
        .to_str()?
    {
        "hald" => Some(Layout::Hald),
        "grid" => Some(Layout::Tiles),
        _ => None,
    }
}

impl Pictured {
    /// Every place in the cube, in the table's order.
    fn places(&self) -> impl Iterator<Item = UVec3> {
        let size = self.size;
        (0..size.pow(3))
            .map(move |index| UVec3::new(index % size, index / size % size, index / size / size))
    }

    fn entry(&self, layout: Layout, place: UVec3) -> Vec3 {
        let width = self.pixels.width();
        let pixel = match layout {
            Layout::Hald => {
                let index = place.x + self.size * (place.y + self.size * place.z);
                self.pixels.get_pixel(index % width, index / width)
            }
            Layout::Tiles => {
                let columns = width / self.size;
                self.pixels.get_pixel(
                    place.z % columns * self.size + place.x,
                    place.z / columns * self.size + place.y,
                )
            }
            Layout::FlippedTiles => {
                return self.entry(Layout::Tiles, place.with_y(self.size - 1 - place.y));
            }
        };
        pixel.0.into()
    }

    /// `None` if the picture could as well be either a Hald image or a grid.
    fn evident_layout(&self) -> Option<Layout> {
        let (width, height) = self.pixels.dimensions();
        if height == self.size && self.green_runs_backward() {
            return Some(Layout::FlippedTiles);
        }
        if width != height {
            return Some(Layout::Tiles);
        }
        // A grade changes gently from each colour to the next. Read in the wrong order, it jumps
        // about.
        let as_hald = self.roughness(Layout::Hald);
        let as_tiles = self.roughness(Layout::Tiles);
        if as_hald * CLEAR_MARGIN < as_tiles {
            Some(Layout::Hald)
        } else if as_tiles * CLEAR_MARGIN < as_hald {
            Some(Layout::Tiles)
        } else {
            let readings_agree = self
                .places()
                .all(|place| self.entry(Layout::Hald, place) == self.entry(Layout::Tiles, place));
            readings_agree.then_some(Layout::Hald)
        }
    }

    /// The sum of the squared steps between neighbours along green and blue. Both layouts agree
    /// along red.
    fn roughness(&self, layout: Layout) -> f64 {
        let mut sum = 0.0;
        for place in self.places() {
            let here = self.entry(layout, place);
            for neighbour in [place + UVec3::Y, place + UVec3::Z] {
                if neighbour.max_element() < self.size {
                    sum += f64::from(here.distance_squared(self.entry(layout, neighbour)));
                }
            }
        }
        sum
    }

    /// Whether, read as tiles, more green would darken where more red and more blue brighten, or
    /// the reverse. No grade does that.
    fn green_runs_backward(&self) -> bool {
        let middle = (self.size - 1) as f32 / 2.0;
        let mut slopes = glam::DVec3::ZERO;
        for place in self.places() {
            let brightness = self.entry(Layout::Tiles, place).element_sum();
            slopes += ((place.as_vec3() - middle) * brightness).as_dvec3();
        }
        // A slope this small is rounding: the table ignores that channel.
        let least = 0.01 * slopes.abs().max_element();
        let opposes_green = |slope: f64| slope * slopes.y < 0.0 && slope.abs() > least;
        slopes.y.abs() > least && opposes_green(slopes.x) && opposes_green(slopes.z)
    }
}
