//! A glTF file's JSON, taken out of its binary container if it has one.
//!
//! The `gltf` crate's validation and its readers panic on some damaged files, so only its plain
//! JSON types are used, and every index in them is looked up with [`lookup`].

use std::borrow::Cow;

use gltf::{Glb, binary, json};
use serde::Deserialize;

use super::refusal::{check_count, excerpt};
use crate::limits;

const GLB_MAGIC: &[u8] = b"glTF";
const GLB_HEADER_BYTES: usize = 12;
/// Where the header states the length of the file.
const GLB_LENGTH_AT: usize = 8;
/// Two bytes of JSON can become hundreds in memory, so its parts are counted before it is parsed.
const JSON_OBJECTS: usize = 10 * limits::MODEL_NODES;
const JSON_VALUES: usize = 40 * limits::MODEL_NODES;

/// The parts of the JSON that a still model needs. Faults in the rest do no harm.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF object")]
pub struct GltfDocument {
    pub accessors: Vec<json::Accessor>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    pub extensions_required: Vec<String>,
    pub extensions_used: Vec<String>,
    pub images: Vec<json::Image>,
    pub materials: Vec<json::Material>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<json::Node>,
    pub scene: Option<json::Index<GltfScene>>,
    pub scenes: Vec<GltfScene>,
    pub textures: Vec<json::Texture>,
}

/// Unlike `json::Scene`, it may be empty, as the format allows.
#[derive(Deserialize)]
pub struct GltfScene {
    #[serde(default)]
    pub nodes: Vec<json::Index<json::Node>>,
}

/// The binary chunk of a `.glb` file.
pub type GlbChunk<'a> = Option<Cow<'a, [u8]>>;

pub fn parse(bytes: &[u8]) -> Result<(GltfDocument, GlbChunk<'_>), String> {
    if !bytes.starts_with(GLB_MAGIC) {
        return Ok((parse_json(bytes)?, None));
    }
    let glb = split_glb(bytes)?;
    Ok((parse_json(&glb.json)?, glb.bin))
}

/// The entry of one of the document's lists that an index names.
pub fn lookup<'a, T>(list: &'a [T], index: json::Index<T>, kind: &str) -> Result<&'a T, String> {
    list.get(index.value())
        .ok_or_else(|| format!("it refers to {kind} {index}, which it does not have"))
}

fn split_glb(bytes: &[u8]) -> Result<Glb<'_>, String> {
    let cut_short = || "it is cut short".to_string();
    let length = bytes.get(GLB_LENGTH_AT..).and_then(<[u8]>::first_chunk);
    let length = u32::from_le_bytes(*length.ok_or_else(cut_short)?) as usize;
    // `Glb::from_slice` subtracts the header from the length unchecked.
    if length < GLB_HEADER_BYTES {
        return Err("its header is damaged".into());
    }
    let bytes = bytes.get(..length).ok_or_else(cut_short)?;
    Glb::from_slice(bytes).map_err(|error| match error {
        gltf::Error::Binary(binary::Error::Version(version)) => {
            format!("it is glTF version {version}; export it as glTF 2")
        }
        _ => format!("its chunks are damaged ({error})"),
    })
}

fn parse_json(mut text: &[u8]) -> Result<GltfDocument, String> {
    // Some exporters pad with zeros where the format asks for spaces.
    while let [rest @ .., 0] = text {
        text = rest;
    }
    let objects = text.iter().filter(|byte| matches!(byte, b'{' | b'['));
    check_count(
        objects.count() as u64,
        JSON_OBJECTS,
        "JSON objects and lists",
    )?;
    let commas = text.iter().filter(|&&byte| byte == b',');
    check_count(commas.count() as u64, JSON_VALUES, "JSON values")?;

    let document: GltfDocument = json::deserialize::from_slice(text).map_err(|error| {
        if error.is_eof() {
            return "its JSON is cut short".into();
        }
        format!("it is not valid glTF 2 ({})", excerpt(&error.to_string()))
    })?;
    if !document.extensions_required.is_empty() {
        let names = excerpt(&document.extensions_required.join(", "));
        return Err(format!(
            "it needs {names}; export it without compression or other required extensions"
        ));
    }
    check_count(document.nodes.len() as u64, limits::MODEL_NODES, "nodes")?;
    Ok(document)
}
