//! The local socket by which a scene's running instance is found. Only this user can open it.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    sync::mpsc,
};

use anyhow::{Context, bail};
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Stream, prelude::*};
use serde_json::{Value, json};

use super::Command;
use crate::{Error, limits, value::hash};

/// A command that waits for its answer.
pub struct Request {
    pub command: Command,
    answer: mpsc::Sender<Value>,
    is_sent: mpsc::Receiver<()>,
}

impl Request {
    pub fn reply(self, result: anyhow::Result<Value>) {
        let _ = self.answer.send(result.map_or_else(|error| refusal(&error), |result| json!({"ok": true, "result": result})));
        if self.command == (Command::Quit {}) {
            let _ = self.is_sent.recv_timeout(std::time::Duration::from_secs(1));
        }
    }
}

fn refusal(error: &anyhow::Error) -> Value {
    let diagnostics =
        if let Some(Error::Scene(found)) = error.downcast_ref() { found.iter().map(|found| found.to_json()).collect() } else { Vec::new() };
    json!({"ok": false, "error": super::describe(error, false), "diagnostics": diagnostics})
}

/// A folder that only this user can enter.
#[cfg(unix)]
fn private_folder() -> anyhow::Result<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    // A socket's path must fit about 100 bytes.
    let is_usable = |folder: &PathBuf| folder.as_os_str().len() < 60 && folder.is_absolute() && folder.is_dir();
    let base = std::env::var_os("XDG_RUNTIME_DIR")
        .map(PathBuf::from)
        .into_iter()
        .chain([std::env::temp_dir()])
        .find(is_usable)
        .unwrap_or("/tmp".into());
    let user = tempfile::tempfile_in(&base).with_context(|| format!("cannot write in {}", base.display()))?.metadata()?.uid();
    let folder = base.join(format!("fxrun-{user}"));
    fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    let found = fs::symlink_metadata(&folder)?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0 {
        Ok(folder)
    } else {
        bail!("{} must be a folder that only you can open", folder.display())
    }
}

#[cfg(not(unix))]
fn private_folder() -> anyhow::Result<PathBuf> {
    let folder = std::env::temp_dir().join("fxrun");
    Ok(fs::create_dir_all(&folder).map(|()| folder)?)
}

/// Where the files of this scene's instance go, less their extension. Any spelling of its path gives the same.
pub fn stem(scene: &Path) -> anyhow::Result<PathBuf> {
    let absolute = std::path::absolute(scene)?;
    let in_real_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    let real = absolute.canonicalize().ok().or_else(in_real_folder).unwrap_or(absolute.clone());
    Ok(private_folder()?.join(format!("{:016x}", hash::mix_text(0, &real.to_string_lossy()))))
}

fn address(stem: &Path) -> PathBuf {
    if cfg!(windows) {
        format!(r"\\.\pipe\fxrun-{:016x}", hash::mix_text(0, &stem.to_string_lossy())).into()
    } else {
        stem.with_extension("sock")
    }
}

pub struct Server {
    pub address: PathBuf,
    pub requests: mpsc::Receiver<Request>,
    /// The system releases it however the program ends, so a crash blocks nothing.
    _lock: File,
}

impl Server {
    /// `None` if another instance is running this scene.
    pub fn start(stem: &Path, wake: impl Fn() + Clone + Send + 'static) -> anyhow::Result<Option<Self>> {
        let (lock, address) = (File::create(stem.with_extension("lock"))?, address(stem));
        if lock.try_lock().is_err() {
            return Ok(None);
        }
        let _ = fs::remove_file(&address);
        let listener = ListenerOptions::new()
            .name(address.clone().to_fs_name::<GenericFilePath>()?)
            .create_sync()
            .context("cannot open the control socket")?;
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (sender, wake) = (sender.clone(), wake.clone());
                std::thread::spawn(move || converse(&stream, &sender, wake));
            }
        });
        Ok(Some(Self { address, requests, _lock: lock }))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.address);
    }
}

/// Answers each line with one line, until the other side goes.
fn converse(mut stream: &Stream, requests: &mpsc::Sender<Request>, wake: impl Fn()) -> Option<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let mut line = Vec::new();
        reader.by_ref().take(limits::TEXT_BYTES as u64).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        let ((answer, answered), (sent, is_sent)) = (mpsc::channel(), mpsc::channel());
        let reply = match serde_json::from_slice(&line) {
            _ if line.len() == limits::TEXT_BYTES => {
                reader.skip_until(b'\n').ok()?;
                refusal(&anyhow::anyhow!("a command is over the limit of {} MiB", limits::TEXT_BYTES >> 20))
            }
            _ if line.trim_ascii().is_empty() => continue,
            Err(error) => refusal(&anyhow::anyhow!("this is not a command: {error}")),
            Ok(command) => {
                requests.send(Request { command, answer, is_sent }).ok()?;
                wake();
                answered.recv().ok()?
            }
        };
        stream.write_all(format!("{reply}\n").as_bytes()).ok()?;
        let _ = sent.send(());
    }
}

/// Sends one command to the instance that is running `scene`, and returns its whole reply.
pub fn send(scene: &Path, command: &Command) -> anyhow::Result<Value> {
    let Ok(mut stream) = Stream::connect(address(&stem(scene)?).to_fs_name::<GenericFilePath>()?) else {
        bail!("no fxrun is running {0}; start one with `fxrun {0}`", scene.display());
    };
    stream.write_all(format!("{}\n", serde_json::to_string(command)?).as_bytes())?;
    let line = BufReader::new(stream).lines().next().context("fxrun ended before it answered")??;
    Ok(serde_json::from_str(&line)?)
}
