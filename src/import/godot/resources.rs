//! A scene's resources, and the values of one of them or of a node.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, ensure};
use glam::{DVec2, DVec4};

use super::text::{self, Section, Variant};
use crate::{
    AssetSource, Error, FileSystem,
    assets::File,
    import::{curve::Polyline, limits::MOST_BYTES, span::Span},
};

/// A `.tscn` or a `.tres`.
pub struct Document {
    pub sections: Vec<Section>,
    /// The resources' sections, by tag and id.
    by_id: HashMap<(String, String), usize>,
    /// What `res://` stands for, and the file's own folder.
    project: PathBuf,
    folder: PathBuf,
}

impl Document {
    pub fn new(text: &str, folder: &Path) -> anyhow::Result<Rc<Self>> {
        let sections = text::parse(text)?;
        let format = sections
            .first()
            .and_then(|head| head.attributes.get("format")?.number());
        ensure!(
            format.is_none_or(|own| own >= 3.0),
            "it is from Godot 3; open and save it in Godot 4 first"
        );
        let key_of =
            |section: &Section| Some((section.tag.clone(), id_of(section.attributes.get("id")?)?));
        let by_id = sections
            .iter()
            .zip(0..)
            .filter_map(|(section, index)| Some((key_of(section)?, index)));
        let mut above = FileSystem.ancestors(folder).into_iter();
        let project = above.find(|own| own.join("project.godot").is_file());
        Ok(Rc::new(Self {
            by_id: by_id.collect(),
            sections,
            project: project.unwrap_or(folder.into()),
            folder: folder.into(),
        }))
    }
}

fn id_of(value: &Variant) -> Option<String> {
    value
        .text()
        .map(String::from)
        .or(value.number().map(|number| number.to_string()))
}

/// A node or a resource. It notes which of its keys have been read.
pub struct Object {
    document: Rc<Document>,
    index: usize,
    read: RefCell<HashSet<String>>,
}

impl Object {
    pub fn new(document: &Rc<Document>, index: usize) -> Self {
        Self {
            document: document.clone(),
            index,
            read: RefCell::default(),
        }
    }

    pub fn section(&self) -> &Section {
        &self.document.sections[self.index]
    }

    /// A `.tres` states its resource's at its top.
    pub fn kind(&self) -> &str {
        match &*self.section().tag {
            "resource" => self.document.sections[0].kind(),
            _ => self.section().kind(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Variant> {
        self.read.borrow_mut().insert(key.into());
        self.section().entries.get(key)
    }

    pub fn unread_keys(&self) -> Vec<&str> {
        let keys = self.section().entries.keys().map(String::as_str);
        keys.filter(|key| !self.read.borrow().contains(*key))
            .collect()
    }

    pub fn number(&self, key: &str, otherwise: f64) -> f64 {
        self.get(key).and_then(Variant::number).unwrap_or(otherwise)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key).and_then(Variant::text) == Some("true")
    }

    /// The first `N` numbers of a vector or a colour.
    pub fn numbers<const N: usize>(&self, key: &str, otherwise: [f64; N]) -> [f64; N] {
        let numbers = self.get(key).map(Variant::numbers).unwrap_or_default();
        numbers.first_chunk().copied().unwrap_or(otherwise)
    }

    /// With y up.
    pub fn vector(&self, key: &str, otherwise: [f64; 2]) -> DVec2 {
        let [x, y] = self.numbers(key, otherwise);
        DVec2::new(x, 0.0 - y)
    }

    pub fn color(&self, key: &str) -> DVec4 {
        self.numbers(key, [1.0; 4]).into()
    }

    /// `NAME_min` and `NAME_max`. One that is written beyond the other takes that along.
    pub fn span(&self, name: &str, otherwise: f64) -> Span {
        let end = |suffix: &str| {
            self.get(&format!("{name}_{suffix}"))
                .and_then(Variant::number)
        };
        match (end("min"), end("max")) {
            (min, Some(max)) => Span::between(min.unwrap_or(otherwise).min(max), max),
            (Some(min), None) => Span::between(min, otherwise.max(min)),
            (None, None) => otherwise.into(),
        }
    }

    /// The section that a `SubResource` or an `ExtResource` names.
    fn referred(&self, reference: &Variant) -> Option<usize> {
        let Variant::Call(name, items) = reference else {
            return None;
        };
        let tag = if name == "SubResource" {
            "sub_resource"
        } else {
            "ext_resource"
        };
        self.document
            .by_id
            .get(&(tag.into(), id_of(items.first()?)?))
            .copied()
    }

    /// The file that an `ExtResource` names.
    pub fn file_of(&self, reference: &Variant) -> Option<PathBuf> {
        let written = self.document.sections[self.referred(reference)?].attribute("path")?;
        Some(match written.strip_prefix("res://") {
            Some(within) => self.document.project.join(within),
            None => self.document.folder.join(written),
        })
    }

    /// The resource at a key, within this file or in a `.tres`.
    pub fn resource(&self, key: &str) -> anyhow::Result<Option<Self>> {
        let Some(reference) = self.get(key) else {
            return Ok(None);
        };
        let Some(path) = self.file_of(reference) else {
            return Ok(self
                .referred(reference)
                .map(|index| Self::new(&self.document, index)));
        };
        let open = || {
            ensure!(is_text_resource(&path), "only a .tres can be read");
            let file = File::new(&path, FileSystem.read(&path)?);
            ensure!(
                file.bytes.len() <= MOST_BYTES,
                "it is over the limit of {} MiB",
                MOST_BYTES >> 20
            );
            let text = file.utf8().map_err(Error::from)?;
            let document = Document::new(text, path.parent().unwrap_or(Path::new("")))?;
            let index = document
                .sections
                .iter()
                .position(|section| section.tag == "resource");
            Ok(Self::new(&document, index.context("it holds no resource")?))
        };
        open()
            .map(Some)
            .with_context(|| format!("cannot read {}, the `{key}`", path.display()))
    }

    /// The resource at a key, or the one that it wraps as a texture.
    fn unwrapped(&self, key: &str, inner: &str) -> anyhow::Result<Option<Self>> {
        match self.resource(key)? {
            Some(wrapper) if wrapper.kind().contains("Texture") => wrapper.resource(inner),
            bare => Ok(bare),
        }
    }

    pub fn curve(&self, key: &str) -> anyhow::Result<Spline> {
        self.curve_within(key, "curve")
    }

    /// `inner` is the key under which a texture holds it.
    pub fn curve_within(&self, key: &str, inner: &str) -> anyhow::Result<Spline> {
        let curve = self.unwrapped(key, inner)?;
        let data = curve.as_ref().and_then(|curve| curve.get("_data"));
        let entries = data.map_or(&[][..], Variant::items).as_chunks::<5>().0;
        let knot = |[place, left, right, ..]: &[Variant; 5]| {
            Some(Knot {
                position: (*place.numbers().first_chunk()?).into(),
                slopes: [left.number()?, right.number()?],
            })
        };
        Ok(Spline(entries.iter().filter_map(knot).collect()))
    }

    pub fn gradient(&self, key: &str) -> anyhow::Result<Option<Polyline<4>>> {
        const STEPPED: f64 = 1.0;
        let Some(gradient) = self.unwrapped(key, "gradient")? else {
            return Ok(None);
        };
        let offsets = gradient
            .get("offsets")
            .map_or(vec![0.0, 1.0], Variant::numbers);
        let black_to_white = || vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0];
        let colors = gradient
            .get("colors")
            .map_or_else(black_to_white, Variant::numbers);
        let points = offsets
            .into_iter()
            .zip(colors.as_chunks().0.iter().copied());
        Ok(Some(Polyline {
            is_stepped: gradient.number("interpolation_mode", 0.0) == STEPPED,
            ..Polyline::through(points.collect(), [1.0; 4])
        }))
    }
}

pub fn is_text_resource(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("tres"))
}

#[derive(Clone, Copy)]
struct Knot {
    position: DVec2,
    /// To its left and to its right.
    slopes: [f64; 2],
}

/// A `Curve`: cubic Hermite pieces. It is 1 if it has none.
pub struct Spline(Vec<Knot>);

impl Spline {
    pub fn corners(&self) -> Vec<f64> {
        self.0.iter().map(|knot| knot.position.x).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn at(&self, place: f64) -> f64 {
        let next = self.0.partition_point(|knot| knot.position.x <= place);
        let Some(from) = self.0.get(next.saturating_sub(1)) else {
            return 1.0;
        };
        let Some(to) = self
            .0
            .get(next)
            .filter(|to| to.position.x > from.position.x)
        else {
            return from.position.y;
        };
        let width = to.position.x - from.position.x;
        let t = (place - from.position.x) / width;
        let level = from.position.y + (to.position.y - from.position.y) * t * t * (3.0 - 2.0 * t);
        level + width * t * (1.0 - t) * (from.slopes[1] * (1.0 - t) - to.slopes[0] * t)
    }
}
