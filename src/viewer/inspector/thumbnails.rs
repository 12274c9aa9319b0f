//! Small pictures of textures and examples, made on other threads when they are first shown.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::{Duration, SystemTime},
};

use egui::{ColorImage, TextureHandle, Ui};
use image::{DynamicImage, Rgba32FImage};
use include_dir::{Dir, include_dir};
use parking_lot::Mutex;

use crate::assets::BuiltIn;

static EXAMPLE_PICTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs/images/scenes");

const TEXTURE_SIDE: u32 = 128;
const POLL: Duration = Duration::from_millis(40);
/// With more than this, all are forgotten and made again as they are needed.
const MOST_KEPT: usize = 1000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    BuiltIn(BuiltIn),
    /// With its date, so that a save makes a new one.
    File(PathBuf, Option<SystemTime>),
    Example(&'static str),
}

/// Holds `None` for a picture that cannot be read.
type Slot = Arc<OnceLock<Option<TextureHandle>>>;

#[derive(Default)]
pub struct Thumbnails(Mutex<HashMap<Subject, Slot>>);

impl Subject {
    pub fn file(path: PathBuf) -> Self {
        let date = path.metadata().and_then(|own| own.modified());
        Self::File(path, date.ok())
    }

    fn picture(&self) -> Option<DynamicImage> {
        let whole = match self {
            Self::Example(name) => {
                let file = EXAMPLE_PICTURES.get_file(format!("{name}.jpg"))?;
                return image::load_from_memory(file.contents()).ok();
            }
            Self::File(path, _) => {
                let reader = image::ImageReader::open(path).ok()?;
                reader.with_guessed_format().ok()?.decode().ok()?
            }
            Self::BuiltIn(built_in) => {
                let texels = built_in.texels();
                let floats = bytemuck::pod_collect_to_vec(&texels.values);
                Rgba32FImage::from_raw(texels.size.x, texels.size.y, floats)?.into()
            }
        };
        Some(DynamicImage::from(whole.into_rgba8()).thumbnail(TEXTURE_SIDE, TEXTURE_SIDE))
    }
}

pub fn color_image(picture: DynamicImage) -> ColorImage {
    let size = [picture.width() as usize, picture.height() as usize];
    ColorImage::from_rgba_unmultiplied(size, &picture.into_rgba8())
}

impl Thumbnails {
    fn get(&self, ui: &Ui, subject: Subject) -> Option<TextureHandle> {
        let mut slots = self.0.lock();
        if slots.len() > MOST_KEPT {
            slots.clear();
        }
        let slot = slots.entry(subject).or_insert_with_key(|subject| {
            let slot = Slot::default();
            let (filled, subject, context) = (slot.clone(), subject.clone(), ui.ctx().clone());
            rayon::spawn(move || {
                let load = |image| context.load_texture("thumbnail", image, Default::default());
                let _ = filled.set(subject.picture().map(color_image).map(load));
            });
            slot
        });
        if slot.get().is_none() {
            ui.ctx().request_repaint_after(POLL);
        }
        slot.get()?.clone()
    }

    /// As large as fits, on black.
    pub fn paint(&self, ui: &Ui, rect: egui::Rect, subject: Subject) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        ui.painter().rect_filled(rect, 2.0, egui::Color32::BLACK);
        if let Some(texture) = self.get(ui, subject) {
            let size = texture.resolution_vec2();
            let fitted = size * (rect.size() / size).min_elem();
            let within = egui::Rect::from_center_size(rect.center(), fitted);
            egui::Image::new(&texture).paint_at(ui, within);
        }
    }

    /// A picture with a caption, to click on.
    pub fn tile(
        &self,
        ui: &mut Ui,
        size: egui::Vec2,
        name: &str,
        subject: Option<Subject>,
    ) -> egui::Response {
        const CAPTION_HEIGHT: f32 = 18.0;
        let whole = size + egui::vec2(0.0, CAPTION_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(whole, egui::Sense::click());
        let picture = egui::Rect::from_min_size(rect.min, size);
        match subject {
            Some(subject) => self.paint(ui, picture, subject),
            None => _ = ui.painter().rect_filled(picture, 2.0, egui::Color32::BLACK),
        }
        if response.hovered() {
            let outline = (1.5, super::common::ACCENT);
            ui.painter()
                .rect_stroke(picture, 2.0, outline, egui::StrokeKind::Inside);
        }
        ui.painter_at(rect).text(
            picture.left_bottom() + egui::vec2(1.0, 2.0),
            egui::Align2::LEFT_TOP,
            name.rsplit('/').next().unwrap_or(name),
            egui::TextStyle::Body.resolve(ui.style()),
            ui.style().interact(&response).text_color(),
        );
        response.accessible_name(name)
    }
}
