//! The URIs by which a glTF file names its buffers and pictures.

use std::borrow::Cow;

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::refusal::{check_size, excerpt};

const DATA_SCHEME: &str = "data:";
/// The time that `DataUrl` takes over what precedes the comma grows with its square.
const DATA_HEADER_BYTES: usize = 256;

/// Gives the bytes of a file beside the model.
pub type SideFileReader<'a, 'f> = &'f dyn Fn(&str) -> Option<&'a [u8]>;

/// The relative path that a URI names, or `None` if it holds its data itself.
pub fn side_path(uri: &str) -> Result<Option<String>, String> {
    let scheme = uri.get(..DATA_SCHEME.len());
    if scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case(DATA_SCHEME)) {
        return Ok(None);
    }
    // Exporters on Windows write backslashes.
    let path = percent_decode_str(uri)
        .decode_utf8_lossy()
        .replace('\\', "/");
    // The first part is empty in an absolute path, and has a colon after a scheme or a drive.
    let first_part = path.split('/').next().unwrap_or_default();
    if first_part.is_empty() || first_part.contains(':') {
        return Err(format!(
            "it refers to `{}`, but only relative paths and data: URIs are read",
            excerpt(uri)
        ));
    }
    Ok(Some(path))
}

pub fn load<'a>(uri: &str, side_file: SideFileReader<'a, '_>) -> Result<Cow<'a, [u8]>, String> {
    let Some(path) = side_path(uri)? else {
        let bytes = decode_data(uri).ok_or("it has a damaged data: URI")?;
        return Ok(bytes.into());
    };
    let subject = format!("its file `{}`", excerpt(&path));
    let bytes = side_file(&path).ok_or_else(|| format!("{subject} is missing"))?;
    check_size(&subject, bytes)?;
    Ok(bytes.into())
}

fn decode_data(uri: &str) -> Option<Vec<u8>> {
    if uri.find(',')? > DATA_HEADER_BYTES {
        return None;
    }
    let url = DataUrl::process(uri).ok()?;
    let (bytes, _fragment) = url.decode_to_vec().ok()?;
    Some(bytes)
}
