//! Loads the texture of a node that may have none.

use std::convert::Infallible;

use crate::{
    assets::{ChoiceGrid, ONLY_ON_THE_GPU, Picture},
    diagnostic::Diagnostic,
    limits,
    scene::{
        decode::Decoder,
        model::{Emitter, Filter, Texture, TextureFields, TextureSource},
    },
    syntax::Value,
    value::Blend,
};

/// For a node that has no sheet. `node` is how it is written.
pub fn plain_texture(
    source: Option<&TextureSource>,
    blend: Blend,
    node: &Value,
    decoder: &mut Decoder,
) -> Option<Texture> {
    let fields = TextureFields {
        source: Some(source?),
        sheet: None,
        blend,
    };
    fields.load(node, decoder)
}

/// A model or a sheet brings its own picture, and a model is solid. `node` is how it is written.
pub fn adapt_defaults(emitter: &mut Emitter, node: &Value) {
    if node.get("texture").is_none() {
        emitter.texture = None;
    }
    if node.get("blend").is_none() && emitter.model.is_some() {
        emitter.blend = Blend::Opaque;
    }
}

/// `None` also where a formula shows the particles.
pub fn particle_texture(emitter: &Emitter, node: &Value, decoder: &mut Decoder) -> Option<Texture> {
    if emitter.textures().len() > 1 {
        return joined_texture(emitter, node, decoder);
    }
    let written = emitter.textures().first();
    if let Some(model) = &emitter.model {
        let source = written.or(model.texture.as_ref());
        return plain_texture(source, emitter.blend, node, decoder);
    }
    let is_formula =
        |source: &TextureSource| source.built_in().is_some_and(|own| own.has_formula());
    let sheet = emitter.sheet.as_ref();
    let has_sheet_file = sheet.is_some_and(|sheet| sheet.file.is_some());
    if written.is_none_or(is_formula) && !has_sheet_file {
        return None;
    }
    let fields = TextureFields {
        source: written,
        sheet,
        blend: emitter.blend,
    };
    fields.load(node, decoder)
}

/// One picture with all that the particles choose from.
fn joined_texture(emitter: &Emitter, node: &Value, decoder: &mut Decoder) -> Option<Texture> {
    let load = |source: &TextureSource| {
        let fields = TextureFields {
            source: Some(source),
            sheet: emitter.sheet.as_ref().filter(|_| emitter.model.is_none()),
            blend: emitter.blend,
        };
        fields.load(node, decoder)
    };
    // All are loaded, so that each mistake among them is reported.
    let loaded: Vec<_> = emitter.textures().iter().map(load).collect();
    let all: Vec<Texture> = loaded.into_iter().collect::<Option<_>>()?;
    let is_cut_alike = |other: &Texture| other.picture.cells == all[0].picture.cells;
    if !all.iter().all(is_cut_alike) {
        // A built-in texture beside a sheet, which the checks report.
        return None;
    }

    let span = node.span_of("texture");
    if all.iter().any(|own| own.picture.host.is_some()) {
        let message = format!("one of these cannot be in a list: {ONLY_ON_THE_GPU}");
        return decoder.fail(Diagnostic::error(message).at(&span));
    }
    let pictures = all.iter().map(|own| own.picture.clone()).collect();
    let is_nearest = emitter.filter == Filter::Nearest;
    let Some(grid) = ChoiceGrid::new(pictures, all[0].played_cells(), is_nearest) else {
        let message = format!(
            "at the size of the largest, these textures do not fit the limit of {} pixels a side",
            limits::PICTURE_SIDE
        );
        return decoder.fail(Diagnostic::error(message).at(&span));
    };
    decoder
        .assets
        .admit::<Picture>(grid.key(), grid.weight(), &span)?;
    let picture = decoder
        .assets
        .cached(grid.key(), || Ok::<_, Infallible>(grid.picture()));

    let choices = all.len() as u32;
    let mut texture = all.into_iter().next()?;
    texture.picture = picture.ok()?;
    texture.choices = choices;
    if let Some(playback) = &mut texture.playback {
        playback.first_cell = 0;
    }
    Some(texture)
}
