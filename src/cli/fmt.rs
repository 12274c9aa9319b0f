//! `fxrun fmt`.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};

use super::print::say;
use crate::{
    Error,
    assets::File,
    atomic::Pending,
    control::{describe, is_colored},
    syntax,
};

const STANDARD_INPUT: &str = "-";

/// Returns false if a file could not be formatted, or with `only_checks` if one is not formatted.
pub fn format_files(files: &[PathBuf], only_checks: bool) -> bool {
    let mut has_passed = true;
    for path in files {
        match format_file(path, only_checks) {
            Ok(differs) => has_passed &= !(differs && only_checks),
            Err(error) => {
                eprintln!("{}", describe(&error, is_colored()));
                has_passed = false;
            }
        }
    }
    has_passed
}

/// Returns whether formatting changes it.
fn format_file(path: &Path, only_checks: bool) -> anyhow::Result<bool> {
    let is_piped = path == Path::new(STANDARD_INPUT);
    let bytes = if is_piped {
        io::read_to_string(io::stdin()).map(String::into_bytes)
    } else {
        fs::read(path)
    };
    let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
    let file = File::new(path, bytes);
    let formatted = formatted(&file)?;
    let differs = formatted.as_bytes() != file.bytes;
    if is_piped && !only_checks {
        io::Write::write_all(&mut io::stdout(), formatted.as_bytes())?;
    } else if differs {
        if !only_checks {
            Pending::holding(path, formatted.as_bytes())?.commit()?;
        }
        say(path.display());
    }
    Ok(differs)
}

fn formatted(file: &File) -> anyhow::Result<String> {
    let tree = file.text().and_then(|source| syntax::parse(&source));
    let tree = tree.map_err(Error::from)?;
    let text = syntax::format(&tree);
    ensure!(
        syntax::reads_as(&text, &tree),
        "formatting {} would change its meaning, so it is left as it is",
        file.path.display()
    );
    Ok(format!("{}{text}", file.byte_order_mark()))
}
