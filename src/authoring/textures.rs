//! The picture files that a scene could use, and bringing others in beside it.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};

use crate::atomic::Pending;

const EXTENSIONS: [&str; 11] = [
    "png", "jpg", "jpeg", "webp", "tif", "tiff", "gif", "bmp", "tga", "hdr", "exr",
];
/// No more are offered, and no more entries of folders are looked at.
const MOST_PICTURES: usize = 200;
const MOST_ENTRIES: usize = 5000;
const MOST_FOLDER_DEPTH: usize = 3;

fn is_picture(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS
        .iter()
        .any(|own| extension.eq_ignore_ascii_case(own))
}

/// A scene's folder may be the empty path.
fn real_folder(folder: &Path) -> std::io::Result<PathBuf> {
    Path::new(".").join(folder).canonicalize()
}

/// As a scene writes it, on any system.
fn written(relative: &Path) -> String {
    let parts = relative.iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

/// Those in a folder and in the folders near its top, as a scene there names them.
pub fn pictures_in(folder: &Path) -> Vec<String> {
    let folder = Path::new(".").join(folder);
    let walk = walkdir::WalkDir::new(&folder).max_depth(MOST_FOLDER_DEPTH);
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries = walk.into_iter().filter_entry(is_shown);
    let mut names: Vec<_> = entries
        .flatten()
        .take(MOST_ENTRIES)
        .filter(|entry| is_picture(entry.path()))
        .filter_map(|entry| entry.path().strip_prefix(&folder).map(written).ok())
        .collect();
    names.sort_by_key(|name| (name.matches('/').count(), name.to_lowercase()));
    names.truncate(MOST_PICTURES);
    names
}

/// The name by which a scene in `folder` finds a file that is in that folder or below it.
pub fn name_within(file: &Path, folder: &Path) -> Option<String> {
    let real = file.canonicalize().ok()?;
    let relative = real.strip_prefix(real_folder(folder).ok()?).ok()?;
    Some(written(relative))
}

/// A name in `folder` for these bytes that no other file has, there or among the `planned`. Returns
/// it, and whether it is yet to be written.
pub fn name_beside(
    folder: &Path,
    stem: &str,
    extension: &str,
    bytes: &[u8],
    planned: &HashMap<String, Vec<u8>>,
) -> (String, bool) {
    let mut name = format!("{stem}.{extension}");
    let mut number = 1;
    loop {
        let path = folder.join(&name);
        // Some file systems take names that differ in case for one.
        let namesake = planned
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(&name));
        match namesake {
            Some((own, contents)) if contents == bytes => return (own.clone(), false),
            Some(_) => {}
            None if path.symlink_metadata().is_err() => return (name, true),
            None if fs::read(&path).is_ok_and(|existing| existing == bytes) => {
                return (name, false);
            }
            None => {}
        }
        number += 1;
        name = format!("{stem}_{number}.{extension}");
    }
}

/// The name by which a scene in `folder` finds a picture. One from elsewhere is copied there first,
/// never over another file.
pub fn bring_in(picture: &Path, folder: &Path) -> anyhow::Result<String> {
    let shown = picture.display();
    ensure!(is_picture(picture), "{shown} is not a picture");
    if let Some(name) = name_within(picture, folder) {
        return Ok(name);
    }
    let bytes = fs::read(picture).with_context(|| format!("cannot read {shown}"))?;
    let stem = picture.file_stem().unwrap_or_default().to_string_lossy();
    let extension = picture.extension().unwrap_or_default().to_string_lossy();
    let (name, is_new) = name_beside(folder, &stem, &extension, &bytes, &HashMap::new());
    if is_new {
        Pending::holding(&folder.join(&name), &bytes)?.commit()?;
    }
    Ok(name)
}
