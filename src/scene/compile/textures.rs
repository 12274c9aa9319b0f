//! Loads the texture of a node that may have none.

use crate::{
    scene::{
        decode::Decoder,
        model::{Emitter, Texture, TextureFields, TextureSource},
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
    let written = emitter.texture.as_ref();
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
